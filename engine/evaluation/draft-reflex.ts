import type { Task } from '../../shared/evaluation.ts';
import { Refusal } from '../../shared/reason.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { plural } from '../../shared/words.ts';
import { findModel } from '../hermes/player.ts';
import { slug } from '../reflexes/learn/compiling/names.ts';
import { draftingPrompt, NO_REFLEX, retryPrompt } from '../reflexes/learn/drafting/prompt.ts';
import { readDraft } from '../reflexes/learn/drafting/reply.ts';
import { type DraftingSample, draftingSampleOf } from '../reflexes/learn/drafting/sample.ts';
import { unusedName } from '../reflexes/learn/mining/identity.ts';
import { printReflex } from '../reflexes/program/file/print.ts';
import { estimateTokens } from '../review/checks/likeness.ts';
import { propose } from '../review/propose.ts';
import { backtestOf, DRAFTED } from '../review/reflex/backtest.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import type { TaskPlan, Work } from './tasks.ts';
import { clipped } from './replies.ts';

const ATTEMPTS = 3;
/** Hermes's system prompt, and a file with some reasoning before it. */
const OVERHEAD_TOKENS = 4000;

function offer(
  { desk, actor, model, ...work }: Work,
  { job, skill, shown }: DraftingSample,
  drafted: ReflexFile,
): string {
  const name = unusedName(desk, [slug(job?.name ?? '') || drafted.name]);
  const file = { ...drafted, name };
  const detail = `${model} wrote this from ${plural(shown.length, 'run')}. The back-test gives it no credit for those, only for runs that it did not see.`;
  const { id } = propose(desk, actor, {
    kind: 'reflex',
    subject: name,
    skill,
    files: { [`${name}.yaml`]: printReflex(file) },
    origin: DRAFTED,
    summary: 'Drafted by your model, for a pattern that was not offered.',
    evidence: { episodes: shown.map((run) => run.id), notes: [{ code: DRAFTED, detail }] },
  });
  work.report({ proposal_id: id });
  return `${name} is in the inbox. ${backtestOf(desk, file).reason.detail}`;
}

async function draft(work: Work, sample: DraftingSample, first: string): Promise<string> {
  for (let [attempt, prompt] = [1, first]; ; attempt++) {
    work.report({ note: attempt === 1 ? 'Writing the reflex' : 'Correcting the file' });
    const { reply, error } = await work.complete(prompt);
    work.report({ done: attempt });
    if (error !== null) throw new Refusal('outage', `No draft: ${error}`);
    if (reply.trim().startsWith(NO_REFLEX))
      return `Your model wrote no reflex: ${clipped(maskSecrets(reply.replace(NO_REFLEX, '').trim()), 300)}`;
    const read = readDraft(reply, sample);
    if (read.ok) return offer(work, sample, read.file);
    if (attempt === ATTEMPTS)
      throw new Refusal(
        'bad_reflex',
        `The model's file was refused ${ATTEMPTS} times. ${read.errors[0]?.message}`,
      );
    prompt = retryPrompt(first, read.text, read.errors);
  }
}

/** "Draft with my model". The back-test's results never go back to the model, so the runs kept back stay unseen. */
export function planDraft(desk: Desk, { episode }: Extract<Task, { kind: 'draft' }>): TaskPlan {
  const sample = draftingSampleOf(desk, episode);
  const { job, skill, shown, keptBack } = sample;
  const prompt = draftingPrompt(sample);
  return {
    kind: 'draft',
    subject: job?.name ?? skill ?? plural(shown.length + keptBack, 'episode'),
    proposal_id: null,
    estimate: {
      model: findModel(desk.home.path).model,
      runs: ATTEMPTS,
      tokens: ATTEMPTS * (OVERHEAD_TOKENS + estimateTokens(prompt)),
      basis: `${plural(shown.length, 'episode')} go to the model with secrets masked, and ${keptBack} are kept back for the back-test. It takes one run, and up to two more if the file has errors.`,
    },
    run: (work) => draft(work, sample, prompt),
  };
}
