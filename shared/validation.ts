import type { z } from 'zod';
import { plural } from './words.ts';

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
};
const FORMATS: Record<string, string> = {
  date: 'a date, such as 2026-03-14',
  datetime: 'a time, such as 2026-03-14T09:00:00Z',
  url: 'a web address',
};
/** How the validator's own messages start. Any other was written for its field. */
const STOCK = /^(Invalid|Too (big|small)|Unrecognized)\b/;

const oneOf = (values: readonly unknown[]): string =>
  values.length === 1
    ? String(values[0])
    : `${values.slice(0, -1).map(String).join(', ')} or ${String(values.at(-1))}`;

function limitInWords(origin: string, side: string, limit: number): string {
  if (origin !== 'string' && origin !== 'array') return `must be ${side} ${limit.toLocaleString('en')}`;
  if (side === 'at least' && limit === 1) return 'cannot be empty';
  return `must have ${side} ${plural(limit, origin === 'string' ? 'character' : 'item')}`;
}

function faultOf(issue: Issue): string {
  if (issue.code === 'invalid_type')
    return issue.message.endsWith('received undefined')
      ? 'is missing'
      : `must be ${KINDS[issue.expected] ?? 'of another kind'}`;
  if (issue.code === 'invalid_value') return `must be ${oneOf(issue.values)}`;
  if (issue.code === 'too_small')
    return limitInWords(issue.origin, issue.inclusive ? 'at least' : 'more than', Number(issue.minimum));
  if (issue.code === 'too_big')
    return limitInWords(issue.origin, issue.inclusive ? 'at most' : 'less than', Number(issue.maximum));
  if (issue.code === 'unrecognized_keys') return `has no field called ${oneOf(issue.keys)}`;
  if (issue.code === 'invalid_key') return 'cannot be used as a name here';
  if (issue.code === 'invalid_format' && FORMATS[issue.format]) return `must be ${FORMATS[issue.format]}`;
  if (issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options))
    return `must be ${oneOf(issue.options.filter((option) => option !== undefined))}`;
  return 'is not in a form that the desk reads';
}

/** What is wrong with a field, as a sentence. `name` is what its reader calls the field. */
export function issueInWords(issue: Issue, name = issue.path.map(String).join('.')): string {
  if (STOCK.test(issue.message)) return `${name ? `"${name}"` : 'It'} ${faultOf(issue)}.`;
  return `${name && `${name}: `}${issue.message.replace(/\.$/, '')}.`;
}

/** For a form or a command, whose operator knows a field by its own name and not by its path. */
export function issuesInWords(issues: readonly Issue[]): string {
  const nameOf = ({ path }: Issue): string =>
    String(path.findLast((part) => typeof part === 'string') ?? '').replaceAll('_', ' ');
  return [...new Set(issues.map((issue) => issueInWords(issue, nameOf(issue))))].join(' ');
}
