import { type ReactNode, useState } from 'react';
import type { Outline, PastRuns } from '../../../shared/contract/reflexes.ts';
import { MODEL, SILENT } from '../../../shared/reflex/branches.ts';
import { answerText, passesOutputOn } from '../../../shared/reflex/wording.ts';
import { plural } from '../../../shared/words.ts';
import { Badge } from '../../ui/controls.tsx';
import { ChecksView } from './ChecksView.tsx';
import { useOutlined } from './context.ts';
import { ExampleRun } from './ExampleRun.tsx';
import { SuggestedEdit } from './SuggestedEdit.tsx';
import { TemplateText } from './TemplateText.tsx';

interface Props {
  index: number;
  branch: Outline['branches'][number];
  past: PastRuns['branches'][number] | undefined;
}

function Answer({ answer }: { answer: string }): ReactNode {
  return (
    <blockquote className="outline-answer" tabIndex={answer.length > 200 ? 0 : undefined}>
      <TemplateText text={answer} />
    </blockquote>
  );
}

const hasWords = (answer: string): boolean => answer !== SILENT && answer !== MODEL;

/** On the same kind of output the model did one thing or the other, so the choice is the operator's. */
function Choice({ index, or, past }: Pick<Props, 'index' | 'past'> & { or: string }): ReactNode {
  const instead = or === SILENT ? 'Stay silent' : or === MODEL ? 'Let the model answer' : 'Reply with this';
  return (
    <div className="outline-choice" role="group" aria-label="Your choice">
      <p>
        {past?.runs
          ? `On such outputs the model was silent ${plural(past.silent, 'time')} and spoke ${plural(past.runs - past.silent, 'time')}.`
          : 'On such outputs the model did not always answer alike.'}{' '}
        <SuggestedEdit edit={{ swap_answer: index }}>{instead} instead</SuggestedEdit>
      </p>
      {hasWords(or) && <Answer answer={or} />}
    </div>
  );
}

function Examples({
  index,
  past: { examples, differed },
}: {
  index: number;
  past: PastRuns['branches'][number];
}): ReactNode {
  const [wantsOdd, setWantsOdd] = useState(false);
  const showsOdd = wantsOdd && differed.runs > 0;
  return (
    <>
      {differed.runs > 0 && (
        <p className="outline-offers">
          <span className="warn">
            The model did otherwise in {differed.runs.toLocaleString('en')} of these runs.
          </span>
          <button type="button" className="link-button" onClick={() => setWantsOdd(!showsOdd)}>
            {showsOdd ? 'Show any run' : differed.runs > 1 ? 'Show them' : 'Show it'}
          </button>
        </p>
      )}
      <ExampleRun key={String(showsOdd)} episodes={showsOdd ? differed.examples : examples} branch={index} />
    </>
  );
}

export function BranchView({ index, branch, past }: Props): ReactNode {
  const { outline } = useOutlined();
  const { name, run, when, repeats, answer, or, is_new } = branch;
  const several = outline.branches.length > 1;
  const checks = Object.entries(when);
  return (
    <section className="outline-part" aria-label={several ? `Branch ${index + 1}` : 'Answer'}>
      <div className="row">
        {several && <span className="outline-number">{index + 1}</span>}
        <h3>
          {several
            ? answerText(answer)
            : `${checks.length > 0 ? 'It' : 'Then it'} ${answerText(answer).toLowerCase()}`}
        </h3>
        {is_new && <Badge tone="accent">new or changed</Badge>}
        <span className="muted grow truncate">{name}</span>
        {past && <span className="number">{plural(past.runs, 'run')}</span>}
      </div>
      {run && run.length < outline.steps.length && (
        <p>{run.length === 0 ? 'It runs no step.' : `It runs only ${run.join(', ')}.`}</p>
      )}
      {checks.map(([of, each], place) => (
        <ChecksView key={of} lead={place === 0 ? 'When' : 'And'} at={{ branch: index, of }} checks={each} />
      ))}
      {checks.length === 0 && several && index > 0 && <p>When no branch above fits.</p>}
      {repeats && <p>Only if the run before was like this too: the change itself goes to the model.</p>}
      {answer === MODEL && (
        <p className="muted">The model goes on from the results, with no step repeated.</p>
      )}
      {hasWords(answer) && !passesOutputOn(answer) && (
        <div className="outline-checks">
          {checks.length > 0 && <p>It replies:</p>}
          <Answer answer={answer} />
        </div>
      )}
      {or !== undefined && <Choice index={index} or={or} past={past} />}
      {past && past.runs > 0 && <Examples index={index} past={past} />}
    </section>
  );
}
