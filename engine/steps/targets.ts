import { isKind } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { changesSomething, effectsOf } from './effects.ts';
import { commandLineOf, type Invocation } from './invocations.ts';

const DELETES = /^(rm|rmdir|unlink|shred|srm|rimraf|trash(-put)?)$/;

const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'));

function lostTo({ program, args }: Invocation): string[] {
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  const [all, last] = [operands(args), args.at(-1) ?? ''];
  if (DELETES.test(program) || has(/^(trash$|--(delete|remove|purge))/)) return all;
  if (program === 'git') return has(/^checkout$/) && !has(/^-[bB]$/) ? all : [];
  if (program === 'tee') return has(/^(-a|--append)$/) ? [] : all;
  if (program === 'mv' && /trash|^\/dev\/null$/i.test(last)) return all;
  const replaces = /^(cp|mv|install)$/.test(program) && !has(/^(-n|--no-clobber|-t|--target-directory.*)$/);
  return replaces && !last.endsWith('/') ? [last] : [];
}

/** The paths whose present contents a call throws away, though its effects say only that it writes. */
export function overwrittenBy(call: ToolCall): string[] {
  const line = commandLineOf(call);
  if (line) return [...line.truncated, ...line.invocations.flatMap(lostTo)];
  return isKind(call, 'write') && typeof call.args.path === 'string' ? [call.args.path] : [];
}

/** The paths that a call names for deletion. */
export function removedBy(call: ToolCall): string[] {
  return (commandLineOf(call)?.invocations ?? [])
    .filter(({ program }) => DELETES.test(program))
    .flatMap(({ args }) => operands(args));
}

const NAMES_A_RECIPIENT = String.raw`(?:chat|channel|room|recipient|receiver|phone|mobile)[_-]?(?:id|number)?`;
const givenTo = (names: string): RegExp =>
  new RegExp(String.raw`\b(?:${names})\\?["']?[=: ]+\\?["']?([^\s"'\\&,]+)`, 'gi');
const [IN_ANY_CHANGE, IN_A_SEND] = [givenTo(NAMES_A_RECIPIENT), givenTo('to|target')];
/** `op@host` and `host:/srv`. */
const REMOTE = /@([^:/]+)|^([^:/@]+):(?!\/\/)/g;

const firstGroups = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, first, second]) => first ?? second ?? '');

/** The words of a call that say who or which machine gets what it sends. */
export function recipientsOf(call: ToolCall): string[] {
  const kinds = effectsOf(call).map(({ kind }) => kind);
  const text = JSON.stringify(call.args);
  const named = kinds.some(changesSomething) ? firstGroups(text, IN_ANY_CHANGE) : [];
  if (!kinds.includes('sends')) return named;
  const hosts = (commandLineOf(call)?.invocations ?? [])
    .filter(({ program }) => /^(scp|sftp|rsync)$/.test(program))
    .flatMap(({ args }) => firstGroups(args.at(-1) ?? '', REMOTE));
  return [...named, ...firstGroups(text, IN_A_SEND), ...hosts];
}
