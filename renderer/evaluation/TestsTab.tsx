import { useMutation, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { SuiteFile } from '../../shared/contract/evaluation.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button, Segmented } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded, Notice, Section } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';
import { Cases } from './Cases.tsx';
import { EvaluationBadge } from './Figures.tsx';
import { Front } from './Front.tsx';
import { StartButton } from './StartButton.tsx';
import { SuiteEditor } from './SuiteEditor.tsx';
import { type UnsavedSuite, useUnsavedSuite } from './unsaved-suite.ts';

function Suite({
  skill,
  files,
  draft,
  setDraft,
  kept,
}: { skill: string; files: SuiteFile[] } & UnsavedSuite): ReactNode {
  const [path, setPath] = useState<string>();
  const saved = files.find((each) => each.path === (draft?.path ?? path)) ?? files[0];
  const file = draft ?? saved;
  const suggest = useMutation(
    api.evaluation.draftSuite.mutationOptions({
      onSuccess: (next) =>
        next.text === next.before ? toast('History suggests no case that the suite lacks') : setDraft(next),
    }),
  );
  const save = useMutation(api.evaluation.saveSuite.mutationOptions({ onSuccess: () => setDraft(null) }));
  const suggestion = (
    <Button
      variant={file ? 'default' : 'primary'}
      disabled={suggest.isPending}
      onClick={() => suggest.mutate({ skill })}
    >
      {file ? 'Suggest cases' : 'Suggest a suite'}
    </Button>
  );
  if (!file)
    return (
      <Empty icon={FlaskConical} title="This skill has no tests" action={suggestion}>
        With a suite, a change is tried before it goes live, and Improve has something to aim at. The desk
        drafts one from this skill’s failures, its successes and the requests that only look like its work.
      </Empty>
    );
  const actions = draft ? (
    <>
      <Button onClick={() => setDraft(null)}>Discard</Button>
      <Button variant="primary" disabled={save.isPending} onClick={() => save.mutate({ skill, ...draft })}>
        Save suite
      </Button>
    </>
  ) : (
    suggestion
  );
  return (
    <Section
      title="Suite"
      hint={draft ? `${file.path}, ${kept ? 'kept, not yet saved' : 'editing…'}` : file.path}
      actions={actions}
    >
      {files.length > 1 && !draft && (
        <Segmented
          label="Suite file"
          value={file.path}
          options={files.map((each) => ({ id: each.path, label: each.path }))}
          onChange={setPath}
        />
      )}
      {file.unreviewed && (
        <Notice
          tone="warn"
          action={
            <Link className="button" href={links.proposal(file.unreviewed)}>
              Review it
            </Link>
          }
        >
          This file changed without review. Until you keep that change, runs use the text below.
        </Notice>
      )}
      <SuiteEditor
        key={file.path}
        path={file.path}
        value={file.text}
        height={460}
        onChange={
          file.unreviewed ? undefined : (text) => setDraft(text === saved?.text ? null : { ...file, text })
        }
      />
    </Section>
  );
}

function GoneCases({ skill, editing }: { skill: string; editing: boolean }): ReactNode {
  const { data: names = [] } = useQuery(api.evaluation.goneCases.queryOptions({ input: { skill } }));
  const remove = useMutation(
    api.evaluation.removeGoneCases.mutationOptions({
      onSuccess: ({ length }) => toast(`Removed ${plural(length, 'case')}`),
    }),
  );
  if (names.length === 0) return null;
  return (
    <Notice
      tone="warn"
      action={
        <Button
          disabled={editing || remove.isPending}
          title={editing ? 'Save or discard your changes first' : undefined}
          onClick={() => remove.mutate({ skill })}
        >
          Remove {plural(names.length, 'case')}
        </Button>
      }
    >
      This suite cannot run while it quotes sessions that are gone from Hermes:{' '}
      {names.map((name) => `“${name}”`).join(', ')}.
    </Notice>
  );
}

function Results({ skill, blocked }: { skill: string; blocked: string | false }): ReactNode {
  const { data } = useQuery(api.evaluation.ofSkill.queryOptions({ input: { skill } }));
  const { evaluation, outdated, improve } = data ?? {};
  return (
    <>
      <Section
        title="Current version"
        hint={
          evaluation ? (
            <>
              <EvaluationBadge verdict={evaluation.verdict} /> on {evaluation.model},{' '}
              <When at={evaluation.at} />
            </>
          ) : (
            'Not yet run against its suite'
          )
        }
        actions={
          <>
            <StartButton task={{ kind: 'evaluate', id: skill }} label="Run the suite" blocked={blocked} />
            <StartButton task={{ kind: 'improve', skill }} blocked={blocked} />
          </>
        }
      >
        {outdated && <Notice tone="warn">{outdated}</Notice>}
        {evaluation && <Cases evaluation={evaluation} />}
      </Section>
      {improve?.improvement && (
        <Section title="Improve" hint={improve.note}>
          <Front improvement={improve.improvement} />
        </Section>
      )}
    </>
  );
}

/** `skill` is the installed skill's folder. */
export function TestsTab({ skill }: { skill: string }): ReactNode {
  const query = useQuery(api.evaluation.suites.queryOptions({ input: { skill } }));
  const unsaved = useUnsavedSuite(skill);
  return (
    <Loaded query={query}>
      {(files) => (
        <>
          <GoneCases skill={skill} editing={unsaved.draft !== null} />
          {files.length > 0 && (
            <Results skill={skill} blocked={unsaved.draft !== null && 'Save the suite first'} />
          )}
          <Suite skill={skill} files={files} {...unsaved} />
        </>
      )}
    </Loaded>
  );
}
