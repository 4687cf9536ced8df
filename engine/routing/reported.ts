import { isDeepStrictEqual } from 'node:util';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import type { SlotValues } from '../../shared/reflex/slots.ts';
import { buildMatcher } from '../reflexes/match/matcher.ts';
import { foldText } from '../reflexes/match/tokens.ts';
import { approvalsOf } from '../reflexes/registry/approvals.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { circumstancesOf } from '../reflexes/verify/backtest/history.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';

interface Ran {
  seq: number;
  hash: string;
  request: string;
  /** Null for a call by name. */
  template: string | null;
  slots: string;
  wrong: string | null;
}

const COLUMNS =
  "seq, hash, request, decision ->> '$.fit.template' AS template, decision -> 'slots' AS slots, wrong";

/** What a reflex does once it has fired. A new name or description changes none of it. */
const conductOf = ({ steps, branches, answer, clock }: ReflexFile): unknown => [
  steps.map((step) => ({ ...step, confirm: null })),
  branches,
  answer,
  clock,
];

/** Values as the log keeps them, without what the matcher disregards. */
function keyOf(slots: SlotValues): string {
  const plain = (value: string): string =>
    /^-?\d+\.\d+$/.test(value) ? String(Number(value)) : foldText(maskSecrets(value)).replace(/\s+/g, ' ');
  return JSON.stringify(
    Object.keys(slots)
      .sort()
      .map((name) => [name, plain(slots[name] ?? '')]),
  );
}

/**
 * What the person said when the reflex got this request wrong, unless a supervised run has got it right since.
 * Requests are the same when they give it the same values, however they are worded.
 */
export function reportedWrong(desk: Desk, { id, file }: Reflex, slots: SlotValues): string | null {
  const reports = desk.store
    .sql<Ran>(`SELECT ${COLUMNS} FROM runs INDEXED BY runs_reported_wrong JOIN decisions USING (seq)
       WHERE reflex_id = ? AND wrong IS NOT NULL`)
    .all(id);
  if (reports.length === 0) return null;
  const alike = new Set(
    approvalsOf(desk, id).flatMap((each) =>
      isDeepStrictEqual(conductOf(each.file), conductOf(file)) ? each.hash : [],
    ),
  );
  const matcher = buildMatcher([{ file }], circumstancesOf(desk));
  // "Yesterday" is another date by now, so the words are read again too.
  const isSame = (run: Ran): boolean =>
    alike.has(run.hash) &&
    (run.template === null || file.when.requests.includes(run.template)) &&
    [JSON.parse(run.slots) as SlotValues, matcher.match(run.request, { now: desk.now() }).fit?.slots].some(
      (values) => values && keyOf(values) === keyOf(slots),
    );
  const report = reports.findLast(isSame);
  if (!report) return null;
  const since = desk.store
    .sql<Ran>(`SELECT ${COLUMNS} FROM runs JOIN decisions USING (seq)
       WHERE reflex_id = ? AND seq > ? AND supervised AND outcome = 'success'`)
    .all(id, report.seq);
  return since.some(isSame) ? null : report.wrong;
}
