import type { Episode } from '../../shared/episode.ts';
import type { RunStatus } from '../../shared/job.ts';
import type { Evidence, Outcome } from '../../shared/outcome.ts';
import { bareSkillName } from '../hermes/skill-names.ts';
import { wasDenied } from '../hermes/tool-output.ts';
import { causeLine } from '../outcomes/cause-line.ts';
import { excerpt, stepLabel } from '../outcomes/command.ts';
import type { Failure } from '../outcomes/failure.ts';
import { speaksOfTrouble } from '../outcomes/signals/admission.ts';
import { OUT_OF_ITERATIONS, skippedSkillOf } from '../outcomes/signals/cron.ts';
import { stepFailure } from '../outcomes/step-failure.ts';
import { isProviderFailure } from '../hermes/provider-error.ts';
import { plainlyChanges } from '../steps/effects.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';
import type { RunRecord } from './records/runs.ts';
import { onlyStrayed } from './usual-work.ts';

/** All that is known of a run. */
export interface RunFacts {
  record: Pick<RunRecord, 'ending' | 'error' | 'script_error' | 'notices' | 'delivery' | 'delivery_error'>;
  /** How its episode was judged, if it has one. */
  outcome: (Pick<Outcome, 'outcome' | 'evidence' | 'judged_by'> & { failure: Failure | null }) | null;
  /** Few runs need their episode read. */
  episode(): Episode | undefined;
  /** `callsOf` the job's answered runs before it, under the same prompt. */
  earlier(): string[][];
  /** The skills that the job lists now. */
  skills: readonly string[];
}

export interface Classified {
  status: RunStatus;
  /** An `unknown` run has one if it is suspected of having failed. */
  cause: string | null;
}

/** A cause as short as "exit code 1" needs the command beside it. */
const TELLING_LENGTH = 20;

export const lineOf = (text: string | null | undefined): string | null =>
  text ? (causeLine(text) ?? excerpt(text)) : null;

const shows = ({ outcome }: RunFacts, code: string): boolean =>
  outcome?.evidence.some((each) => each.code === code) ?? false;

/** Signs that are often wrong of a single run: a reading of its reply, work left out, an error that it got round. */
const INFERRED = new Set(['admission', 'apology', 'unsupported', 'left_out', 'error_bypassed']);

/** The strongest evidence is the agent's own plain word that it failed. */
const ownsUp = ([first]: Evidence[]): boolean => first?.code === 'admission' && speaksOfTrouble(first.detail);

const isOnlyInferred = ({ outcome }: RunFacts): boolean =>
  outcome?.judged_by === 'signals' &&
  !ownsUp(outcome.evidence) &&
  outcome.evidence.every(({ code, points_to }) => points_to !== 'failure' || INFERRED.has(code));

/** Whether the run's only fault is in steps that are not the job's. */
function strayed(facts: RunFacts): boolean {
  const { outcome } = facts;
  const isOfAStep = outcome?.evidence.every(
    ({ points_to, call_id }) => points_to !== 'failure' || call_id !== null,
  );
  const episode = isOfAStep ? facts.episode() : undefined;
  return episode !== undefined && onlyStrayed(episode, facts.earlier());
}

/** The call that Hermes refused, unless the model found another way. */
function blockedCall(facts: RunFacts): string | null {
  const work =
    (shows(facts, 'denied') && facts.episode()?.steps.filter((step) => !isHousekeeping(step))) || [];
  const at = work.findLastIndex(({ result }) => result && wasDenied(result));
  const step = work[at];
  if (!step) return null;
  const madeUp = work
    .slice(at + 1)
    .some(
      (later) => later.result && !stepFailure(later) && (!plainlyChanges(step) || roleOf(later) === 'acts'),
    );
  return madeUp && !shows(facts, 'admission') ? null : `Hermes did not permit ${stepLabel(step)}`;
}

function missingSkills(facts: RunFacts): string | null {
  const episode = facts.episode();
  const loaded = episode?.skills.map(({ name }) => bareSkillName(name)) ?? [];
  const missing = facts.skills.filter((name) => !loaded.includes(bareSkillName(name)));
  return episode ? skippedSkillOf(episode, missing) : null;
}

function errorIn({ outcome }: RunFacts): string | null {
  const detail = outcome?.evidence.find(({ points_to }) => points_to === 'failure')?.detail;
  const { source, message = '' } = outcome?.failure ?? {};
  return (source === 'error' && message.length >= TELLING_LENGTH ? message : (detail ?? message)) || null;
}

/** What is wrong with the work, the earliest cause first. */
function troubleIn(facts: RunFacts): Classified | null {
  const { record, outcome } = facts;
  // Hermes raises every failure of a run as a RuntimeError.
  const said = lineOf(record.error)?.replace(/^RuntimeError: /, '') ?? null;
  if (record.ending === 'refused') return { status: 'blocked', cause: said };
  if (record.ending === 'script_failed') return { status: 'script_error', cause: said };
  if (record.ending === 'interrupted') return { status: 'error', cause: said ?? 'The run was interrupted' };
  if (record.ending === 'running') return null;
  const neverAsked = record.ending === 'failed' && !outcome && isProviderFailure(said ?? '');
  if (record.ending === 'no_reply' || neverAsked || shows(facts, 'provider_error'))
    return { status: 'no_reply', cause: said ?? lineOf(facts.episode()?.reply) };
  if (outcome?.judged_by === 'operator' && outcome.outcome === 'success') return null;
  if (record.script_error !== null) return { status: 'script_error', cause: lineOf(record.script_error) };
  if (record.notices.includes('skill_skipped'))
    return { status: 'skill_missing', cause: missingSkills(facts) };
  const blocked = blockedCall(facts);
  if (blocked && !strayed(facts)) return { status: 'blocked', cause: blocked };
  if (record.notices.includes('iteration_limit')) return { status: 'error', cause: OUT_OF_ITERATIONS };
  if (record.ending === 'failed') return { status: 'error', cause: said ?? errorIn(facts) };
  // A denial leaves the outcome unknown, however the rest of the run went.
  const failed = shows(facts, 'denied')
    ? shows(facts, 'error_standing') || shows(facts, 'hidden_error')
    : outcome?.outcome === 'failure';
  if (!failed || strayed(facts)) return null;
  return { status: isOnlyInferred(facts) ? 'unknown' : 'error', cause: errorIn(facts) };
}

/** How one run went. What depends on the runs around it is left to `idleRuns` and `borneOut`. */
export function classifyRun(facts: RunFacts): Classified {
  const { record, outcome } = facts;
  const trouble = troubleIn(facts);
  if (trouble && trouble.status !== 'unknown') return trouble;
  if (record.delivery === 'failed') return { status: 'undelivered', cause: lineOf(record.delivery_error) };
  if (trouble) return trouble;
  const inDoubt = outcome !== null && outcome.outcome !== 'success' && !shows(facts, 'denied');
  return {
    status: inDoubt || record.ending === 'running' || record.ending === 'unknown' ? 'unknown' : 'ok',
    cause: null,
  };
}
