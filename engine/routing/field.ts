import { resolve } from 'node:path';
import type { RunnerUp } from '../../shared/decision.ts';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import type { NewValue, SlotValues } from '../../shared/reflex/slots.ts';
import { circumstancesOf } from '../reflexes/verify/backtest/history.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import { buildMatcher, type Circumstances, type Matcher } from '../reflexes/match/matcher.ts';
import { type Learned, learnedBy } from '../reflexes/registry/learned-values.ts';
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
export interface Contender {
  file: ReflexFile;
  skill: string;
  skill_dir?: string;
  approved: Reflex | null;
  learned?: Learned;
}

export interface Field {
  contenders: Contender[];
  matcher: Matcher<Contender>;
  circumstances?: Circumstances;
}

const reflexSetOf = (desk: Desk, contenders: Contender[]): Field => ({
  contenders,
  circumstances: circumstancesOf(desk),
  matcher: buildMatcher(contenders, circumstancesOf(desk)),
});

const cached = new WeakMap<Desk, { key: unknown; field: Field }>();

/** The approved reflexes. Any change to one adds an audit entry or a version, and only then are they read again. */
export function approvedField(desk: Desk): Field {
  const key = desk.store
    .sql('SELECT json_array((SELECT max(seq) FROM audit), (SELECT max(seq) FROM versions))')
    .pluck()
    .get();
  const known = cached.get(desk);
  if (known && known.key === key) return known.field;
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
  cached.set(desk, { key, field: reflexSet });
  return reflexSet;
}

/** As if every reflex that waits in the inbox were approved as it stands, but for those that have failed their back-test. */
export function whatIfReflexSet(desk: Desk): Field {
  const failed = failedCandidates(desk);
  const contenders = new Map(approvedField(desk).contenders.map((each) => [each.approved?.id, each]));
  // Oldest first, so that of two edits to one reflex the later stands.
  for (const item of waitingItems(desk).reverse()) {
    if (item.state !== 'pending' || (!item.edited && failed.includes(item.id))) continue;
    const { file, approved } = draftIn(desk, item) ?? {};
    const home = file && attempt(() => homeSkillOf(desk, item.skill, file.name));
    if (!file || !home?.ok) continue;
    const key = approved?.id ?? item.id;
    const skill_dir = resolve(desk.home.path, home.path);
    contenders.set(key, { ...contenders.get(key), file, skill: home.name, skill_dir, approved: null });
  }
  return reflexSetOf(desk, [...contenders.values()]);
}

export interface Winner {
  contender: Contender;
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

const lost = (reason: Reason, { file }: Contender): RunnerUp => ({ reflex: file.name, ...reason });

function byName({ contenders, circumstances }: Field, asked: Asked, now: Date): Selection | null {
  const call = namedCall(asked.text);
  const named = call ? contenders.filter(({ file }) => file.name === call.name) : [];
  const [contender, twin] = named.some(({ approved }) => approved)
    ? named.filter(({ approved }) => approved)
    : named;
  if (!call || !contender) return null;
  const barred = twin
    ? { code: 'ambiguous_reflex', detail: `Two reflexes are called ${call.name}.` }
    : outOfScope(contender, asked);
  const read = barred ? { reason: barred } : slotsOfCall(contender.file, call, now, circumstances?.timeZone);
  return 'reason' in read
    ? { winner: null, reasons: [read.reason], runners_up: [lost(read.reason, contender)] }
    : { winner: { contender, template: null, slots: read.slots, unknown: [] }, reasons: [], runners_up: [] };
}

function byPhrasing(
  { matcher }: Field,
  asked: Asked,
  now: Date,
  enters: (contender: Contender) => boolean,
): Selection {
  const barred = (contender: Contender): Reason | null => outOfScope(contender, asked);
  const match = matcher.match(asked.text, { now, eligible: (each) => enters(each) && !barred(each) });
  // A reflex that is off makes no other ambiguous, but where it alone fits, it is the answer to "why not?".
  const ambiguous = match.reasons.some(({ code }) => code.startsWith('ambiguous'));
  const fit = match.fit ?? (ambiguous ? undefined : match.excluded.find(({ reflex }) => !barred(reflex)));
  const outsiders = match.excluded.flatMap(({ reflex }) => {
    const reason = barred(reflex);
    return reason ? [lost(reason, reflex)] : [];
  });
  const runners_up = [...outsiders, ...match.runners_up.map(({ reflex, reason }) => lost(reason, reflex))];
  if (fit)
    return {
      winner: { contender: fit.reflex, template: fit.template, slots: fit.slots, unknown: fit.unknown },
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
export function contest(reflexSet: Field, asked: Asked, now: Date): Selection {
  const called = byName(reflexSet, asked, now);
  if (called) return called;
  const result = byPhrasing(reflexSet, asked, now, ({ approved }) => approved?.state !== 'disabled');
  if (result.reasons[0]?.code !== 'ambiguous_reflex') return result;
  // In a what-if, an approved reflex is no rival of the candidate that it came from.
  const among = byPhrasing(
    reflexSet,
    asked,
    now,
    ({ approved }) => approved !== null && approved.state !== 'disabled',
  );
  return among.winner?.contender.approved ? among : result;
}
