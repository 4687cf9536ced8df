import type { Candidate, NotOffered } from '../../../../shared/candidate.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { plural } from '../../../../shared/words.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { readCronJobs } from '../../../hermes/cron.ts';
import type { Desk } from '../../../store/desk.ts';
import { historyFor, loaderFor, type Row } from '../../verify/backtest/history.ts';
import { casesAsMined } from '../../verify/backtest/as-mined.ts';
import {
  figuresOf,
  isEvidence,
  type Judged,
  resultOf,
  type Tried,
  tryOn,
} from '../../verify/backtest/replay.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { wrongCases } from '../../verify/backtest/wrong-cases.ts';
import type { Draft } from '../compiling/compile.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { slug } from '../compiling/names.ts';
import { printReflex } from '../../program/file/print.ts';
import { wordingKey } from '../../match/template.ts';
import { entriesFor, type Ledger, withSteadyRuns } from './ledger.ts';
import { manualOf } from './manual.ts';
import { digest, identify, noteGate, shapeOf } from './identity.ts';
import { failsTooOften, notOffered, whyNoPattern, whyNotOffer } from './offering.ts';
import { minePatterns } from './patterns.ts';
import { bucketOf, rowsOn, type Shelf } from './shelves.ts';

export interface Offer {
  file: ReflexFile;
  candidate: Omit<Candidate, 'calls_saved_per_month'>;
  /** The model calls that it would have saved in its episodes, the first of which was at `since`. */
  calls: number;
  since: string;
  /** Null unless it is a job's. */
  ledger: Ledger | null;
}

interface Work {
  desk: Desk;
  shelf: Shelf;
  rows: Row[];
  circumstances: Circumstances;
  claimed: Set<string>;
}

function summaryOf({ file, handsOver }: Pick<Draft, 'file' | 'handsOver'>, runs: number): string {
  const asked = file.when.requests[0]?.replace(/\s+/g, ' ') ?? '';
  const what = file.when.scope.cron_job
    ? 'This cron job'
    : `"${asked.length > 70 ? `${asked.slice(0, 70)}…` : asked}"`;
  const steps = file.steps.length === 1 ? 'step' : plural(file.steps.length, 'step');
  const rest = handsOver
    ? '; the model goes on from there'
    : file.answer === 'model'
      ? '; the model words the answer'
      : '';
  return `${what} ran the same ${steps} ${runs} times${rest}.`;
}

function offerOf({ desk, shelf, rows, circumstances, claimed }: Work, draft: Draft, tried: Tried): Offer {
  const evidence = tried.fired.filter(isEvidence);
  const episodes = evidence.map(({ episode: { id, session_id, message_id } }) => ({
    id,
    session_id,
    message_id,
  }));
  const { cron_job = null } = draft.file.when.scope;
  const jobName =
    cron_job && slug(readCronJobs(desk.home.path).jobs.find(({ id }) => id === cron_job)?.name ?? '');
  const identity = identify(
    desk,
    shelf.bucket,
    { ...draft.file, name: jobName || draft.file.name },
    episodes.map(({ id }) => id),
    claimed,
  );
  claimed.add(identity.id);
  const file = { ...draft.file, name: identity.name };
  const cases = casesAsMined(file, tried, circumstances);
  const { cases: _, ...backtest } = resultOf(cases, wrongCases(desk, file, circumstances));
  noteGate(desk, identity, backtest);
  const phrasings = file.when.requests.map(wordingKey).sort();
  const candidate = {
    id: identity.id,
    name: file.name,
    skill: draft.skill,
    cron_job,
    summary: summaryOf(draft, evidence.length),
    yaml: printReflex(file),
    episodes,
    slots: Object.keys(file.slots),
    backtest,
    evidence_key: digest([shapeOf(file), phrasings, backtest.gate === 'failed']).slice(0, 16),
  };
  const calls = evidence.reduce((sum, { comparison }) => sum + comparison.callsSaved, 0);
  const ledger = cron_job
    ? { handsOver: draft.handsOver, added: 0, runs: entriesFor(rows, cases, evidence) }
    : null;
  return { file, candidate, calls, since: evidence[0]?.episode.at ?? '', ledger };
}

/** The job's candidate with its new runs counted, if they went as it says and so would teach it nothing. */
function steadyOffer(desk: Desk, shelf: Shelf, rows: Row[], circumstances: Circumstances): Offer | null {
  const stored = desk.store
    .sql<string>(
      `SELECT json_array(json(file), json(candidate), json(ledger)) FROM candidates WHERE bucket = ?`,
    )
    .pluck()
    .get(shelf.bucket);
  if (!stored) return null;
  const [file, before, kept] = JSON.parse(stored) as [ReflexFile, Offer['candidate'], Ledger];
  if (wrongCases(desk, file, circumstances).length > 0) return null;
  const ledger = withSteadyRuns(kept, file, rows, loaderFor(desk), circumstances);
  if (!ledger) return null;
  const backtest = figuresOf(ledger.runs.flatMap(({ counted }) => counted ?? []));
  const evidence = ledger.runs.flatMap((run) => run.evidence ?? []);
  if (backtest.gate !== 'passed' || before.backtest.gate !== 'passed') return null;
  if (failsTooOften(ledger.runs.filter(({ counted }) => counted))) return null;
  const candidate = {
    ...before,
    backtest,
    episodes: evidence.map(({ episode }) => episode),
    summary: summaryOf({ file, handsOver: ledger.handsOver }, evidence.length),
  };
  const calls = evidence.reduce((sum, each) => sum + each.calls, 0);
  return { file, candidate, calls, since: evidence[0]?.at ?? '', ledger };
}

/** Runs under an earlier prompt were another job. */
function underLatestPrompt(runs: Judged[]): Judged[] {
  return runs.filter(({ episode }) => episode.request === runs.at(-1)?.episode.request);
}

/** Every frequent job gets a reflex or a reason. */
function whyNotThisJob(desk: Desk, rows: Row[], runs: Judged[]): NotOffered[] {
  if (rows.length < FEWEST_EPISODES) return [];
  if (runs.length >= FEWEST_EPISODES)
    return [
      notOffered(
        runs.map(({ episode }) => episode),
        whyNoPattern(runs),
      ),
    ];
  const all = getEpisodes(desk, rows.map(({ id }) => id).reverse());
  const reason = all.at(-1)?.request_exact
    ? {
        code: 'too_few',
        detail: `Fewer than ${FEWEST_EPISODES} runs have finished under the job's present prompt.`,
      }
    : {
        code: 'varies',
        detail:
          'Its prompt comes with a script’s or another job’s output, or holds a secret. Only the model can read that.',
      };
  return [notOffered(all, reason)];
}

/** The candidates that a shelf's episodes give now, and the patterns there that give none. */
export function mineShelf(
  desk: Desk,
  shelf: Shelf,
  ownLeads: string[],
  circumstances: Circumstances,
): { offers: Offer[]; refused: NotOffered[] } {
  const [bucket, rows, load] = [bucketOf(shelf), rowsOn(desk, shelf, ownLeads), loaderFor(desk)];
  if (rows.length < FEWEST_EPISODES) return { offers: [], refused: [] };
  const steady = 'job' in bucket && steadyOffer(desk, shelf, rows, circumstances);
  if (steady) return { offers: [steady], refused: [] };
  const runs = 'job' in bucket ? underLatestPrompt(load(rows)) : load(rows);
  const successes = runs.flatMap(({ episode, outcome }) => (outcome === 'success' ? [episode] : []));
  const mined = minePatterns(successes, {
    person: 'job' in bucket ? 'owner' : bucket.person,
    timeZone: circumstances.timeZone,
    manualOf: (skill) => manualOf(desk, skill),
  });
  const neighbours = desk.store
    .sql<string>('SELECT id FROM candidates WHERE bucket = @bucket AND lead <> @lead')
    .pluck()
    .all(shelf);
  const work: Work = { desk, shelf, rows, circumstances, claimed: new Set(neighbours) };
  // Corrections and other follow-ups are no routine that the operator would miss.
  const refusals = mined.refused.filter(({ episodes }) => episodes.some(({ position }) => position === 0));
  const [offers, refused] = [
    [] as Offer[],
    refusals.map(({ episodes, reason }) => notOffered(episodes, reason)),
  ];
  for (const draft of mined.drafts) {
    const tried = tryOn(draft.file, historyFor(desk, draft.file, load), circumstances);
    const { fired } = tried;
    const reason = whyNotOffer(fired);
    const episodes = fired.length > draft.examples.length ? fired : draft.examples.map(({ trace }) => trace);
    if (!reason) offers.push(offerOf(work, draft, tried));
    else if (episodes.some(({ episode }) => episode.position === 0))
      refused.push(
        notOffered(
          episodes.map(({ episode }) => episode),
          reason,
        ),
      );
  }
  const unexplained = 'job' in bucket && offers.length + refused.length === 0;
  return { offers, refused: unexplained ? whyNotThisJob(desk, rows, runs) : refused };
}
