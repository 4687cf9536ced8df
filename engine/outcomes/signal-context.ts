import type { Episode, Step } from '../../shared/episode.ts';
import { invocationsOf } from '../steps/invocations.ts';
import type { SignalContext } from './signals/signal.ts';
import { type FailedStep, classifyErrors } from './step-errors.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';
import { admissionOf } from './signals/admission.ts';
import { reactionIn } from './wording/reaction.ts';

const YES_OR_NO =
  /(^|[,.:;] )(is|are|was|were|does|did|do (i|we)|has|have|any|gibt es|ist|hay|existe|y a-t-il|est-ce)\b|\b(check|see|know|tell me|look) (if|whether)\b|\b(still there|exists?)\b.*\?|[吗か][?？。]?$|есть ли/i;

/** Asked whether a file is there, "No such file" is the answer. */
function answersTheQuestion({ step, failure }: FailedStep, request: string): boolean {
  const probes = /^(ls|stat)$/.test(invocationsOf(step).at(-1)?.program ?? '');
  return probes && failure.message.includes('No such file') && YES_OR_NO.test(request);
}

/** A job that only asks sites for their headers, and reports the bad status that it got, has done its work. */
function isReportedStatus({ failure }: FailedStep, { kind, reply }: Episode, work: Step[]): boolean {
  const status = /^HTTP\/[\d.]+ (\d{3})/.exec(failure.message)?.[1];
  const probes = (step: Step): boolean =>
    roleOf(step) === 'looks' ||
    invocationsOf(step).some(
      ({ program, args }) =>
        program === 'curl' && args.some((arg) => /^(-[a-zA-Z]*I[a-zA-Z]*|--head)$/.test(arg)),
    );
  return kind === 'cron' && status !== undefined && !!reply?.includes(status) && work.every(probes);
}

export function signalContextOf(
  episode: Episode,
  following: Episode[],
  leftOut: string | null,
): SignalContext {
  const work = episode.steps.filter((step) => !isHousekeeping(step));
  const errors = classifyErrors(work, episode.request);
  errors.standing = errors.standing.filter(
    (error) => !answersTheQuestion(error, episode.request) && !isReportedStatus(error, episode, work),
  );
  const samePerson = (each: Episode): boolean => each.kind === 'turn' && each.sender === episode.sender;
  const later = following.find((each) => samePerson(each) && !each.undone);
  // What follows an undone turn answers the turn before it, and one of an unknown shape may not be the person's.
  const next = episode.undone || later?.unknown_shape ? undefined : later;
  const admission = admissionOf(episode, work, errors);
  return { episode, work, errors, admission, leftOut, next, reaction: next && reactionIn(next.request) };
}
