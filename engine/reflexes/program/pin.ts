import { commandOf, editsSeveralFiles, isFileCall, isKind } from '../../../shared/hermes/tools.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { ToolCall } from '../../../shared/reflex/steps.ts';
import { quotePath } from './shell/quote.ts';

/** By text alone, since the folder may be on another machine (a remote terminal backend). */
function within(folder: string, path: unknown): string {
  if (typeof path !== 'string' || path === '' || path === '.') return folder;
  return /^(~|[\\/]|[A-Za-z]:[\\/])/.test(path) ? path : `${folder.replace(/[\\/]$/, '')}/${path}`;
}

/** Whether the call means something different in another folder. */
export function needsFolder(call: ToolCall): boolean {
  return isKind(call, 'shell', 'code') || (isFileCall(call) && within('', call.args.path) !== call.args.path);
}

export function lacksFolder({ when, steps }: ReflexFile): boolean {
  return when.scope.cwd === undefined && steps.some(needsFolder);
}

/**
 * The call as it is handed to Hermes, tied to the reflex's folder. Hermes's shell keeps its folder
 * between commands, and its `workdir` argument moves it too, so the command runs in a subshell.
 */
export function pinCall(call: ToolCall, cwd: string | undefined): ToolCall {
  const { tool, args } = call;
  if (!cwd) return call;
  if (isFileCall(call) && !editsSeveralFiles(call))
    return { tool, args: { ...args, path: within(cwd, args.path) } };
  const command = commandOf(call);
  if (command === null) return call;
  const { workdir, ...rest } = args;
  // A comment or a here-document would swallow a bracket on its last line.
  const close = /[#\n]/.test(command) ? '\n)' : ')';
  return {
    tool,
    args: { ...rest, command: `(cd ${quotePath(within(cwd, workdir))} || exit 126; ${command}${close}` },
  };
}
