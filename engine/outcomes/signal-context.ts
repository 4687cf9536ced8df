import type { Episode } from '../../shared/episode.ts';
import { invocationsOf } from '../steps/invocations.ts';
import type { SignalContext } from './signals/signal.ts';
import { type FailedStep, classifyErrors } from './step-errors.ts';
import { isHousekeeping } from '../steps/role.ts';
import { admissionIn } from './wording/admission.ts';

const YES_OR_NO =
  /(^|[,.:;] )(is|are|was|were|does|did|do (i|we)|has|have|any|gibt es|ist|hay|existe|y a-t-il|est-ce)\b|\b(check|see|know|tell me|look) (if|whether)\b|\b(still there|exists?)\b.*\?|[吗か][?？。]?$|есть ли/i;

/** Asked whether a file is there, "No such file" is the answer. */
function answersTheQuestion({ step, failure }: FailedStep, request: string): boolean {
  const probes = /^(ls|stat)$/.test(invocationsOf(step).at(-1)?.program ?? '');
  return probes && failure.message.includes('No such file') && YES_OR_NO.test(request);
}

export function signalContextOf(episode: Episode, following: Episode[]): SignalContext {
  const work = episode.steps.filter((step) => !isHousekeeping(step));
  const errors = classifyErrors(work);
  errors.standing = errors.standing.filter((error) => !answersTheQuestion(error, episode.request));
  const erred = errors.standing.length + errors.bypassed.length > 0;
  const samePerson = (each: Episode): boolean => each.kind === 'turn' && each.sender === episode.sender;
  const next = following.find((each) => samePerson(each) && !each.undone);
  return {
    episode,
    work,
    errors,
    admission: admissionIn(episode.reply ?? '', { tried: work.length > 0, erred }),
    // What follows an undone turn answers the turn before it, and one of an unknown shape may not be the person's.
    next: episode.undone || next?.unknown_shape ? undefined : next,
  };
}
