import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { Link } from 'wouter';
import type { Sample } from '../../../shared/contract/reflexes.ts';
import { links } from '../../../shared/links.ts';
import { SILENT_REPLY } from '../../../shared/reflex/branches.ts';
import { answerText } from '../../../shared/reflex/wording.ts';
import { api } from '../../api.ts';
import { dateTime } from '../../ui/format.tsx';
import { outputName, useOutlined } from './context.ts';
import { SuggestedEdit } from './SuggestedEdit.tsx';

const MOST_ROWS = 6;

function Route({ sample: { branch, reason, line, remedies, outputs } }: { sample: Sample }): ReactNode {
  const { branches } = useOutlined().outline;
  const taken = branch === null ? undefined : branches[branch];
  if (taken && !reason) {
    const does = answerText(taken.answer).toLowerCase();
    return (
      <p className="good">
        {branches.length > 1
          ? `It takes branch ${(branch ?? 0) + 1} and ${does}.`
          : `The checks hold. It ${does}.`}
        {outputs.some(({ output }) => output === null) &&
          ' That is, if the steps with no output here pass their checks.'}
      </p>
    );
  }
  return (
    <>
      <p className="warn">It goes to the model. {line !== null && 'No check accepts this line:'}</p>
      {line !== null && <code className="outline-refused">{line}</code>}
      <p className="muted small">{reason?.detail}</p>
      <p className="outline-offers">
        {remedies.map(({ label, edit }) => (
          <SuggestedEdit key={label} edit={edit}>
            {label}
          </SuggestedEdit>
        ))}
      </p>
    </>
  );
}

function Reply({ who, text, absent }: { who: string; text: string | null; absent: string }): ReactNode {
  return (
    <div>
      <dt className="muted small">{who}</dt>
      <dd tabIndex={text && text.length > 120 ? 0 : undefined}>
        {text === null || text.trim() === SILENT_REPLY ? (
          <span className="muted">{text === null ? absent : 'Silent: nothing is delivered'}</span>
        ) : (
          text
        )}
      </dd>
    </div>
  );
}

interface Props {
  /** Past runs to leaf through. With none, the outputs start empty. */
  episodes: string[];
  /** The branch under which it stands: that it takes this one goes without saying. */
  branch?: number;
}

/** A real run's outputs, which can be typed over, with the model's reply beside the reflex's. */
export function ExampleRun({ episodes, branch }: Props): ReactNode {
  const { yaml, outline } = useOutlined();
  const [turn, setTurn] = useState(0);
  // Once typed in, it stays with its run, whatever an edit does to the list.
  const [typed, setTyped] = useState<{ episode_id?: string; outputs: Record<string, string> }>();
  const tried = useDeferredValue(typed);
  const episode_id = tried ? tried.episode_id : episodes[turn % episodes.length];
  const { data: sample, error } = useQuery(
    api.reflexes.sample.queryOptions({
      input: { yaml, episode_id, outputs: tried?.outputs },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  if (!sample) return error && <p className="bad">{error.message}</p>;
  const { run, outputs, answer } = sample;
  return (
    <div className="outline-example" role="group" aria-label="Example">
      {run && (
        <div className="row small">
          <span className="muted grow truncate">
            {typed ? 'Changed from the run of ' : 'A real run, '}
            <Link href={links.episode(run.episode_id)} className="evidence-link">
              {dateTime(run.at)}
            </Link>
            {!typed && outputs.length > 0 && '. Type over it to try.'}
          </span>
          {(typed ?? episodes.length > 1) && (
            <button
              type="button"
              className="link-button"
              onClick={() => (typed ? setTyped(undefined) : setTurn(turn + 1))}
            >
              {typed ? 'Reset' : 'Another run'}
            </button>
          )}
        </div>
      )}
      {run && outline.cron_job === null && <p className="outline-clamped">“{run.request}”</p>}
      {outputs.map(({ of, output }) => {
        const text = typed?.outputs[of] ?? output ?? '';
        const name = outputName(outline, of).replace(/^the (.)/, (_, first: string) => first.toUpperCase());
        return (
          <label key={of} className="outline-output">
            <span className={outputs.length > 1 ? 'muted small' : 'visually-hidden'}>{name}</span>
            <textarea
              className="mono"
              spellCheck={false}
              rows={Math.min(MOST_ROWS, text.split('\n').length)}
              placeholder={output === null ? 'Not recorded in this run: type an output' : '(no output)'}
              value={text}
              onChange={({ target }) =>
                setTyped({ episode_id, outputs: { ...typed?.outputs, [of]: target.value } })
              }
            />
          </label>
        );
      })}
      <div className="outline-route" role="status">
        {(typed || sample.branch !== branch || sample.reason) && <Route sample={sample} />}
      </div>
      <dl className="outline-replies">
        {run && !typed && <Reply who="The model replied" text={run.reply} absent="No reply" />}
        {(answer !== null || !sample.reason) && (
          <Reply who="The reflex would reply" text={answer} absent="Left to the model" />
        )}
      </dl>
    </div>
  );
}
