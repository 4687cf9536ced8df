import type { Step } from '../../../shared/episode.ts';
import { commandOf } from '../../../shared/hermes/tools.ts';
import { printedBy } from '../../hermes/tool-output.ts';
import { isAskedFor } from '../asked.ts';
import { stepLabel } from '../command.ts';
import { hasMeaning } from '../wording/meanings.ts';
import type { Signal, SignalContext, SignalMatch } from './signal.ts';

const READ_OR_ELSE = /^(?:cat|head|tail|ls|stat) [^|;&]+(?:&1 *)?\|\| *echo ["']?(\p{L}[^"'|;&]*)["']?$/u;

/** `cat x || echo absent` exits with 0 either way. A job whose own prompt says so expects that. */
function readNothing(step: Step, request: string): boolean {
  const command = commandOf(step) ?? '';
  const fallback = READ_OR_ELSE.exec(command)?.[1]?.trim();
  return (
    fallback !== undefined &&
    step.result !== null &&
    fallback === printedBy(step.result) &&
    !request.includes(command)
  );
}

function missingFile({ episode: { request, reply }, work }: SignalContext): SignalMatch | null {
  const step = work.find(
    (each) => readNothing(each, request) && (each === work.at(-1) || isAskedFor(each, request)),
  );
  if (!step || hasMeaning(reply ?? '', 'not', 'didNot', 'cannot', 'couldNot', 'omitted')) return null;
  return { detail: `${stepLabel(step)} found no such file, which the reply does not mention.`, step };
}

const SCRIPT_PATH = /\/([\w-]+\.(?:py|sh))\b/;

function scriptNotRun({ episode: { kind, request, inputs }, work }: SignalContext): SignalMatch | null {
  const script =
    kind === 'cron' && work.length === 0 && inputs.length === 0 && SCRIPT_PATH.exec(request)?.[1];
  return script
    ? { detail: `The job names ${script}, but the agent answered without running anything.` }
    : null;
}

/** A model sometimes ends its turn where it meant to call a tool. */
function brokenOff({ episode: { reply } }: SignalContext): SignalMatch | null {
  return /\p{L} ?[:：]$/u.test(reply?.trimEnd().slice(-4) ?? '')
    ? { detail: 'The reply announces something, and stops there.' }
    : null;
}

export const unsupportedSignal: Signal = {
  code: 'unsupported',
  label: 'The steps do not support the answer',
  weight: -1.9,
  find: (context) => missingFile(context) ?? scriptNotRun(context) ?? brokenOff(context),
};
