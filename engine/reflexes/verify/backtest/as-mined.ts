import type { Episode } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { FEWEST_EPISODES } from '../../learn/compiling/example.ts';
import { printReflex } from '../../program/file/print.ts';
import { minePatterns } from '../../learn/mining/patterns.ts';
import {
  type CaseWithSavings,
  caseOf,
  casesOf,
  type Fired,
  isEvidence,
  type Judged,
  type Taught,
  type Replayed,
  teach,
  replayerOf,
} from './replay.ts';
import type { Circumstances } from '../../match/matcher.ts';

/** A draft is compiled again only once its episodes have grown by this share, which bounds the cost of a long history. */
const GROWTH = 1 / 6;

/** The candidate as the episodes so far would have made it. */
function pastDraft(today: ReflexFile, circumstances: Circumstances) {
  const teachers: Episode[] = [];
  const successes: Episode[] = [];
  const taught: Taught = new Map();
  const options = {
    historyOf: () => successes,
    person: today.when.scope.person,
    timeZone: circumstances.timeZone,
  };
  let trier: ReturnType<typeof replayerOf> | undefined;
  let dueAt = FEWEST_EPISODES;
  let compiledAt = 0;

  function fire(judged: Judged): Fired | undefined {
    const tried = trier?.(judged);
    return tried && 'fit' in tried ? tried : undefined;
  }

  return {
    learn({ episode, outcome }: Judged, evidence: Fired | undefined): void {
      if (outcome === 'success') successes.push(episode);
      if (!evidence) return;
      teachers.push(episode);
      teach(taught, evidence);
    },
    /** A draft that still answers need not be compiled again; one that declines, errs or leaves the answer to the model may have learned since. */
    tryOn(judged: Judged): Fired | undefined {
      const run = fire(judged);
      const isDue =
        run?.comparison.verdict === 'wrong'
          ? teachers.length > compiledAt
          : run?.comparison.ending.state !== 'answered' && teachers.length >= dueAt;
      if (!isDue) return run;
      const [draft] = minePatterns(teachers, options).drafts;
      trier = draft && replayerOf(draft.file, circumstances, taught);
      compiledAt = teachers.length;
      dueAt = compiledAt + Math.ceil(compiledAt * GROWTH);
      return fire(judged);
    },
  };
}

function wrongThen({ episode, fit, comparison }: Fired): CaseWithSavings {
  return {
    ...caseOf(episode, fit.slots, comparison.ending),
    verdict: 'wrong',
    detail: `As the earlier runs had taught it, it was wrong. ${comparison.detail}`,
    draft: printReflex(fit.reflex.file),
    saved: 0,
  };
}

function judgedThen(
  today: CaseWithSavings | undefined,
  then: Fired | undefined,
): CaseWithSavings | undefined {
  if (then?.comparison.verdict === 'wrong') return wrongThen(then);
  if (today?.verdict !== 'agreed') return today;
  const unserved = { ...today, saved: 0, answered: false };
  if (then?.comparison.verdict === 'handed_over') {
    const { ending, detail } = then.comparison;
    const why = `As the earlier runs had taught it, it would have left this to the model. ${detail}`;
    return { ...unserved, verdict: 'handed_over', branch: null, line: ending.line, detail: why };
  }
  if (!then?.comparison.agreed || then.novel)
    return { ...unserved, verdict: 'learned', detail: 'Earlier runs had not taught it this request.' };
  const { callsSaved, ending } = then.comparison;
  return {
    ...today,
    saved: Math.min(today.saved, callsSaved),
    answered: today.answered && ending.state === 'answered',
  };
}

/**
 * A mined file holds all that history taught, so replaying it alone would let later episodes help earlier ones.
 * Here an episode is also put to the draft that the episodes before it give: it is agreed only if both agree,
 * and wrong if either is.
 */
export function casesAsMined(
  file: ReflexFile,
  tried: Replayed,
  circumstances: Circumstances,
): CaseWithSavings[] {
  const past = pastDraft(file, circumstances);
  const today = new Map(casesOf(file, tried).map((each) => [each.episode_id, each]));
  const evidence = new Map(tried.fired.filter(isEvidence).map((run) => [run.episode, run]));
  return tried.history.flatMap((judged) => {
    const known = today.get(judged.episode.id);
    const isOpen = !known || known.verdict === 'agreed' || known.verdict === 'declined';
    const verdict = isOpen ? judgedThen(known, past.tryOn(judged)) : known;
    past.learn(judged, evidence.get(judged.episode));
    return verdict ?? [];
  });
}
