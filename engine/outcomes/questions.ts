import type { Question } from '../../shared/contract/outcomes.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import { plural } from '../../shared/words.ts';
import type { Desk } from '../store/desk.ts';
import { listEpisodes } from './listing.ts';

/** An episode as one use of a skill or of a cron job. */
interface Use {
  id: string;
  skill: string | null;
  cron_job: string | null;
  outcome: OutcomeKind;
  confirmed: number;
  probability: number;
  /** The operator has not ruled on it, and nothing excuses it. */
  open: number;
}

type UseRow = [string, string | null, string | null, OutcomeKind, number, number, number];

interface Worth {
  id: string;
  worth: number;
  why: string;
}

const FEW = 5;
/** Evidence fades with later uses, so a verdict on an old episode changes little. */
const RECENT = 1500;
/** Outside these probabilities the evidence is plain. */
const [DOUBT_FROM, DOUBT_TO] = [0.25, 0.86];

/** Of one record's uses, newest first, the one whose verdict would change that record most. */
function bestOf(uses: Use[], name: string): Worth[] {
  const judged = uses.filter(({ outcome }) => outcome !== 'unknown').length;
  const successes = uses.filter(({ outcome }) => outcome === 'success');
  const clean = successes.find(({ open }) => open);
  const found: Worth[] = [];
  if (clean && !successes.some(({ confirmed }) => confirmed)) {
    const why = `After ${plural(successes.length, 'clean run')}, ${name} has no confirmed success. Promotion needs one.`;
    found.push({ id: clean.id, worth: (successes.length / (judged + 2)) * 0.5, why });
  }
  for (const { id, probability, open, outcome } of uses) {
    const doubt = probability * (1 - probability);
    if (!open || probability < DOUBT_FROM || probability > DOUBT_TO) continue;
    const state = outcome === 'unknown' ? 'The signals cannot tell' : 'The signals are unsure';
    const why = `${state}, and the record of ${name} rests on ${plural(judged, 'judged use')}.`;
    found.push({ id, worth: (4 * doubt) / Math.sqrt(judged + 1), why });
  }
  return found.toSorted((a, b) => b.worth - a.worth).slice(0, 1);
}

/** The few episodes whose verdict would change most: at most one for each skill or cron job. */
export function questionsWorthAsking(desk: Desk): Question[] {
  const uses = desk.store
    .sql<UseRow>(
      `SELECT id, skill, cron_job, outcome, confirmed, probability,
         judged_by <> 'operator' AND findings ->> 'status' <> 'excused' AND NOT undone AS open
       FROM (SELECT id, at, cron_job, undone FROM episodes ORDER BY at DESC LIMIT ${RECENT}) e
       CROSS JOIN outcomes o ON o.episode_id = id LEFT JOIN episode_skills s ON s.episode_id = id
       WHERE skill IS NOT NULL OR cron_job IS NOT NULL ORDER BY e.at DESC`,
    )
    .raw()
    .all()
    .map(([id, skill, cron_job, outcome, confirmed, probability, open]): Use => {
      return { id, skill, cron_job, outcome, confirmed, probability, open };
    });
  const records = new Map<string | null, Use[]>();
  for (const use of uses) {
    const key = use.skill ?? use.cron_job;
    if (!records.get(key)?.push(use)) records.set(key, [use]);
  }
  const ranked = [...records.values()]
    .flatMap((record) => bestOf(record, record[0]?.skill ?? 'its cron job'))
    .sort((a, b) => b.worth - a.worth)
    .filter(({ id }, n, all) => all.findIndex((each) => each.id === id) === n)
    .slice(0, FEW);
  const { episodes } = listEpisodes(desk, { ids: ranked.map(({ id }) => id) }, FEW);
  return ranked.flatMap(({ id, why }) =>
    episodes.filter((row) => row.id === id).map((row) => ({ ...row, why })),
  );
}
