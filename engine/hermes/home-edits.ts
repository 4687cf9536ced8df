import { posix } from 'node:path';
import type { Step } from '../../shared/episode.ts';
import type { Subject } from '../../shared/version.ts';
import { JOBS_FILE } from './cron-jobs-file.ts';
import { isMapping } from './yaml.ts';

export const EDITING_TOOLS = [
  'skill_manage',
  'memory',
  'write_file',
  'patch',
  'terminal',
  'execute_code',
  'cronjob',
];

/** A redirection to a file, or a word that changes files, in a command or a script. */
const WRITES =
  /(?<![-=&\d])>(?!&|\s*\/dev\/null)|\b(sed|perl)\s+-\w*i|\b(rm|mv|cp|ln|tee|chmod|rsync|write\w*|unlink|rmtree|rename)\b/;

function tookEffect({ result }: Step): boolean {
  const fields = result?.fields;
  return (
    !!fields &&
    fields.success !== false &&
    !fields.error &&
    !fields.staged &&
    !fields.pending_id &&
    !fields.exit_code
  );
}

function names(text: unknown, path: string): boolean {
  if (typeof text !== 'string') return false;
  const [, ...afters] = text.replaceAll('\\', '/').split(path);
  return afters.some((after) => !/^[\w.-]/.test(after));
}

const JOB_EDITS = /^(update|edit|pause|resume|remove|rm|delete)$/;

function editsJob({ tool, args }: Step, id: string, name: string): boolean {
  if (tool === 'cronjob')
    return JOB_EDITS.test(String(args.action)) && [id, name].includes(String(args.job_id));
  if (tool === 'write_file' || tool === 'patch') return names(args.path, JOBS_FILE);
  const text = String(args.command ?? args.code);
  const verb = /\bhermes\b.*\bcron\s+(\w+)/.exec(text)?.[1] ?? '';
  return JOB_EDITS.test(verb)
    ? names(text, id) || names(text, name)
    : names(text, JOBS_FILE) && WRITES.test(text);
}

/** Whether a tool call, by what it says of itself, changed this subject. */
export function editsSubject(
  step: Step,
  { kind, name, path }: Pick<Subject, 'kind' | 'name' | 'path'>,
): boolean {
  if (!tookEffect(step)) return false;
  const { args } = step;
  if (kind === 'job') return editsJob(step, path.slice(path.indexOf('#') + 1), name);
  switch (step.tool) {
    case 'skill_manage': {
      const writes = [args, ...(Array.isArray(args.operations) ? args.operations.filter(isMapping) : [])];
      return (
        kind === 'skill' && writes.some((write) => write.name === name || write.name === posix.basename(path))
      );
    }
    case 'memory':
      return path === (args.target === 'user' ? 'memories/USER.md' : 'memories/MEMORY.md');
    case 'write_file':
    case 'patch':
      return names(args.path, path) || names(args.patch, path);
    case 'terminal':
    case 'execute_code':
      return [args.command, args.code].some((text) => names(text, path) && WRITES.test(String(text)));
    default:
      return false;
  }
}
