import type { NotOffered } from '../../../../shared/candidate.ts';
import { plural } from '../../../../shared/words.ts';
import type { Desk } from '../../../store/desk.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { casesAsMined } from '../../verify/backtest/as-mined.ts';
import { historyFor, loaderFor } from '../../verify/backtest/history.ts';
import {
  isEvidence,
  backtestResultOf,
  successesIn,
  type Replayed,
  tryOn,
} from '../../verify/backtest/replay.ts';
import { wrongCases } from '../../verify/backtest/wrong-cases.ts';
import type { CompiledDraft } from '../compiling/compile.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { namesForWork } from '../compiling/names.ts';
import { identify, noteGate } from './identity.ts';
import { firstSkillText } from './first-skill-text.ts';
import { type StoredCandidate, offerOf, type Yield } from './offer.ts';
import { notOffered, whyNotOffer } from './offering.ts';
import { minePatterns } from './patterns.ts';
import { savingsOfRequests } from './savings.ts';
import { rowsIn, type Partition } from './partitions.ts';

interface Work {
  desk: Desk;
  partition: Partition;
  circumstances: Circumstances;
  claimed: Set<string>;
}

function summaryOf({ file, handsOver }: CompiledDraft, runs: number): string {
  const asked = file.when.requests[0]?.replace(/\s+/g, ' ') ?? '';
  const steps = file.steps.length === 1 ? 'step' : plural(file.steps.length, 'step');
  const rest = handsOver
    ? '; the model goes on from there'
    : file.answer === 'model' && !file.branches
      ? '; the model words the answer'
      : '';
  return `"${asked.length > 70 ? `${asked.slice(0, 70)}…` : asked}" ran the same ${steps} ${plural(runs, 'time')}${rest}.`;
}

function offerFor(
  { desk, partition, circumstances, claimed }: Work,
  draft: CompiledDraft,
  tried: Replayed,
): StoredCandidate {
  const evidence = tried.fired.filter(isEvidence);
  const episodes = evidence.map(({ episode }) => episode);
  const identity = identify(desk, {
    bucket: partition.bucket,
    file: draft.file,
    names: namesForWork(draft.file, draft.skill),
    episodes: episodes.map(({ id }) => id),
    claimed,
  });
  claimed.add(identity.id);
  const file = { ...draft.file, name: identity.name };
  const cases = casesAsMined(file, tried, circumstances);
  const { cases: _, ...backtest } = backtestResultOf(cases, wrongCases(desk, file, circumstances));
  noteGate(desk, identity, backtest);
  return offerOf({
    id: identity.id,
    file,
    skill: draft.skill,
    summary: summaryOf(draft, episodes.length),
    episodes,
    backtest,
    savings: savingsOfRequests(
      evidence.map(({ episode, comparison, novel }) => ({
        episode,
        calls: novel ? 0 : comparison.callsSaved,
      })),
    ),
  });
}

/** What a person's partition gives now. */
export function minePartition(
  desk: Desk,
  partition: Partition,
  { person, ownLeads }: { person: string; ownLeads: string[] },
  circumstances: Circumstances,
): Yield {
  const [rows, load] = [rowsIn(desk, partition, ownLeads), loaderFor(desk)];
  if (rows.length < FEWEST_EPISODES) return { offers: [], refused: [] };
  const mined = minePatterns(
    load(rows).map(({ episode }) => episode),
    {
      person,
      timeZone: circumstances.timeZone,
      manualOf: (skill) => firstSkillText(desk, skill),
      historyOf: (file) => successesIn(historyFor(desk, file, load)),
    },
  );
  const neighbours = desk.store
    .sql<string>('SELECT id FROM candidates WHERE bucket = @bucket AND lead <> @lead')
    .pluck()
    .all(partition);
  const work: Work = { desk, partition, circumstances, claimed: new Set(neighbours) };
  const offers: StoredCandidate[] = [];
  // Corrections and other follow-ups are no routine that the operator would miss.
  const refused: NotOffered[] = mined.refused
    .filter(({ episodes }) => episodes.some(({ position }) => position === 0))
    .map(({ episodes, reason }) => notOffered(episodes, reason));
  for (const draft of mined.drafts) {
    const tried = tryOn(draft.file, historyFor(desk, draft.file, load), circumstances);
    const { fired } = tried;
    const reason = whyNotOffer(fired);
    const runs = fired.length > draft.examples.length ? fired : draft.examples.map(({ trace }) => trace);
    const episodes = runs.map(({ episode }) => episode);
    if (!reason) offers.push(offerFor(work, draft, tried));
    else if (episodes.some(({ position }) => position === 0)) refused.push(notOffered(episodes, reason));
  }
  return { offers, refused };
}
