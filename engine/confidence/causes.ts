import type { FailureSource } from '../../shared/record.ts';
import type { Failure } from '../outcomes/failure.ts';

export interface Cause {
  name: string;
  fault: FailureSource;
  reason: string;
}

const surroundings = (name: string, reason: string): Cause => ({ name, fault: 'surroundings', reason });
const skill = (name: string, reason: string): Cause => ({ name, fault: 'skill', reason });

/** The first that fits names the mode. */
const ERRORS: [RegExp, Cause][] = [
  [
    /\b(?:http|status|error|code)\W{0,3}40[13]\b|unauthori[sz]ed|forbidden|authentication|not (?:logged|signed) in|(?:token|session|consent|credential|key)s? (?:has |is )?(?:expired|invalid|revoked)|(?:invalid|expired|missing|bad) (?:api.key|token|credential)|publickey/i,
    surroundings('Sign-in refused', 'A service refused the credentials.'),
  ],
  [
    /\b(?:http|status|error|code)\W{0,3}429\b|rate.?limit|too many requests|quota/i,
    surroundings('Rate limited', 'A service is limiting requests.'),
  ],
  [
    /\b(?:http|status|error|code)\W{0,3}5\d\d\b|service unavailable|bad gateway|internal server error/i,
    surroundings('Service down', 'The error came from a remote service.'),
  ],
  [
    /connection (?:\w+ )?(?:refused|reset|closed|error)|(?:could not|couldn't|failed to|unable to) (?:resolve|connect)|unreachable|name resolution|nxdomain|already in use|econn|enotfound|certificate/i,
    surroundings('Network failure', 'A host or port was not available.'),
  ],
  [/timed? ?out|deadline exceeded/i, surroundings('Timed out', 'Something took longer than it was given.')],
  [
    /no space left|disk (?:is )?full|out of memory|cannot allocate|enospc/i,
    surroundings('Out of space', 'The machine ran out of disk or memory.'),
  ],
  [/\blocked\b/i, surroundings('Locked', 'A file, database or account was locked.')],
  [
    /permission denied|not permitted|access (?:is )?denied|read-only file|eacces|not mounted/i,
    surroundings('Access denied', 'A file or device was not available to the agent.'),
  ],
  [
    /command not found|: not found$|not recognized as|no module named|cannot find (?:module|package)|not installed/i,
    surroundings('Missing program', 'Something that it needs is not installed.'),
  ],
  [
    /\busage:|(?:unknown|unrecogni[sz]ed|invalid|unexpected|illegal|unsupported|missing|no such) (?:option|argument|flag|command|subcommand|choice|parameter|operand)|arguments are required|tool .{1,80} does not exist/i,
    skill('Wrong command', 'A program rejected the way that it was called.'),
  ],
  [
    /no such file|(?:file|path|directory) not found|does not exist|enoent|filenotfound/i,
    {
      name: 'Missing file',
      fault: 'unclear',
      reason: 'Either the steps name the wrong path, or a file has gone.',
    },
  ],
  [
    /traceback|syntax error|\b(?:syntax|type|key|name|value|index|attribute|reference)error\b/i,
    skill('Script error', 'Code that it runs has crashed.'),
  ],
];

const CORRECTED = skill('Corrected by the person', 'The steps ran, yet the result was not what was wanted.');
const UNEXPLAINED = 'The error does not say whose fault it is.';

export function causeOf({ source, message }: Failure): Cause {
  if (source === 'correction') return CORRECTED;
  const known = ERRORS.find(([pattern]) => pattern.test(message))?.[1];
  if (known) return known;
  return source === 'error'
    ? { name: 'Step failed', fault: 'unclear', reason: UNEXPLAINED }
    : { name: 'Not finished', fault: 'unclear', reason: 'No step shows what went wrong.' };
}
