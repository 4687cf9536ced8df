import { resolve } from 'node:path';
import type { RunnerUp } from '../../shared/decision.ts';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import type { NewValue, SlotValues } from '../../shared/reflex/slots.ts';
import { circumstancesOf } from '../reflexes/verify/backtest/history.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import { buildMatcher, type Circumstances, type Matcher } from '../reflexes/match/matcher.ts';
import { type LearnedLookup, learnedBy } from '../reflexes/registry/learned-values.ts';
import { listReflexes, type Reflex } from '../reflexes/registry/reflexes.ts';
import { waitingItems } from '../review/items.ts';
import { failedCandidates } from '../review/proposals.ts';
import { homeSkillOf } from '../review/reflex/home-skill.ts';
import { draftIn } from '../review/reflex-changes.ts';
import type { Desk } from '../store/desk.ts';
import type { Asked } from './asked.ts';
import { namedCall, slotsOfCall } from './by-name.ts';
import { outOfScope } from './scope.ts';

/** A reflex that could serve a request: an approved one or, in a what-if, a candidate. */
export interface RoutableReflex {
  file: ReflexFile;
  skill: string;
  skill_dir?: string;
  approved: Reflex | null;
  learned?: LearnedLookup;
}

export interface ReflexSet {
  reflexes: RoutableReflex[];
  matcher: Matcher<RoutableReflex>;
  circumstances?: Circumstances;
}

const reflexSetOf = (desk: Desk, reflexes: RoutableReflex[]): ReflexSet => ({
  reflexes,
  circumstances: circumstancesOf(desk),
  matcher: buildMatcher(reflexes, circumstancesOf(desk)),
});

const cached = new WeakMap<Desk, { key: unknown; reflexSet: ReflexSet }>();

/** The approved reflexes. Any change to one adds an audit entry or a version, and only then are they read again. */
export function approvedReflexSet(desk: Desk): ReflexSet {
  const key = desk.store
    .sql('SELECT json_array((SELECT max(seq) FROM audit), (SELECT max(seq) FROM versions))')
    .pluck()
    .get();
  const known = cached.get(desk);
  if (known && known.key === key) return known.reflexSet;
  const reflexSet = reflexSetOf(
    desk,
    listReflexes(desk).map((approved) => ({
      file: approved.file,
      skill: approved.skill,
      skill_dir: approved.skill_dir,
      approved,
      learned: learnedBy(desk, approved),
    })),
  );
  cached.set(desk, { key, reflexSet });
  return reflexSet;
}

/** As if every reflex that waits in the inbox were approved as it stands, but for those that have failed their back-test. */
export function whatIfReflexSet(desk: Desk): ReflexSet {
  const failed = failedCandidates(desk);
  const reflexes = new Map(approvedReflexSet(desk).reflexes.map((each) => [each.approved?.id, each]));
  // Oldest first, so that of two edits to one reflex the later stands.
  for (const item of waitingItems(desk).reverse()) {
    if (item.state !== 'pending' || (!item.edited && failed.includes(item.id))) continue;
    const { file, approved } = draftIn(desk, item) ?? {};
    const home = file && attempt(() => homeSkillOf(desk, item.skill, file.name));
    if (!file || !home?.ok) continue;
    const key = approved?.id ?? item.id;
    const skill_dir = resolve(desk.home.path, home.path);
    reflexes.set(key, { ...reflexes.get(key), file, skill: home.name, skill_dir, approved: null });
  }
  return reflexSetOf(desk, [...reflexes.values()]);
}

export interface Winner {
  routable: RoutableReflex;
  template: string | null;
  slots: SlotValues;
  unknown: NewValue[];
}

export interface Selection {
  winner: Winner | null;
  /** Why there is no winner. */
  reasons: Reason[];
  runners_up: RunnerUp[];
}

const lost = (reason: Reason, { file }: RoutableReflex): RunnerUp => ({ reflex: file.name, ...reason });

function byName({ reflexes, circumstances }: ReflexSet, asked: Asked, now: Date): Selection | null {
  const call = namedCall(asked.text);
  const named = call ? reflexes.filter(({ file }) => file.name === call.name) : [];
  const [routable, twin] = named.some(({ approved }) => approved)
    ? named.filter(({ approved }) => approved)
    : named;
  if (!call || !routable) return null;
  const barred = twin
    ? { code: 'ambiguous_reflex', detail: `Two reflexes are called ${call.name}.` }
    : outOfScope(routable, asked);
  const read = barred ? { reason: barred } : slotsOfCall(routable.file, call, now, circumstances?.timeZone);
  return 'reason' in read
    ? { winner: null, reasons: [read.reason], runners_up: [lost(read.reason, routable)] }
    : { winner: { routable, template: null, slots: read.slots, unknown: [] }, reasons: [], runners_up: [] };
}

function byPhrasing(
  { matcher }: ReflexSet,
  asked: Asked,
  now: Date,
  enters: (routable: RoutableReflex) => boolean,
): Selection {
  const barred = (routable: RoutableReflex): Reason | null => outOfScope(routable, asked);
  const match = matcher.match(asked.text, { now, eligible: (each) => enters(each) && !barred(each) });
  // A reflex that is off makes no other ambiguous, but where it alone fits, it is the answer to "why not?".
  const ambiguous = match.reasons.some(({ code }) => code.startsWith('ambiguous'));
  const fit = match.fit ?? (ambiguous ? undefined : match.excluded.find(({ reflex }) => !barred(reflex)));
  const outOfScopeReflexes = match.excluded.flatMap(({ reflex }) => {
    const reason = barred(reflex);
    return reason ? [lost(reason, reflex)] : [];
  });
  const runners_up = [
    ...outOfScopeReflexes,
    ...match.runners_up.map(({ reflex, reason }) => lost(reason, reflex)),
  ];
  if (fit)
    return {
      winner: { routable: fit.reflex, template: fit.template, slots: fit.slots, unknown: fit.unknown },
      reasons: [],
      runners_up,
    };
  const [nearest] = ambiguous ? [] : runners_up;
  const reasons = nearest
    ? [{ code: nearest.code, detail: `${nearest.reflex}: ${nearest.detail}` }]
    : match.reasons;
  return { winner: null, reasons, runners_up };
}

/** Which reflex, if any, accounts for the whole request. Whether it may run is for the gates. */
export function selectReflex(reflexSet: ReflexSet, asked: Asked, now: Date): Selection {
  const called = byName(reflexSet, asked, now);
  if (called) return called;
  const result = byPhrasing(reflexSet, asked, now, ({ approved }) => approved?.state !== 'disabled');
  if (result.reasons[0]?.code !== 'ambiguous_reflex') return result;
  // In a what-if, an approved reflex does not compete with the candidate that it came from.
  const among = byPhrasing(
    reflexSet,
    asked,
    now,
    ({ approved }) => approved !== null && approved.state !== 'disabled',
  );
  return among.winner?.routable.approved ? among : result;
}
