import type { Step } from '../../shared/episode.ts';
import { type Invocation, invocationsOf } from './command.ts';

/** The agent's own notes and skills are `housekeeping`; a step that only reads `looks`; any other `acts`. */
export type StepRole = 'housekeeping' | 'looks' | 'acts';

const HOUSEKEEPING = /^(skill_view|skills_list|skill_manage|todo|memory|session_search|clarify|think)$/;
const LOOKING_TOOL = /(^|_)(read|search|get|list|find|view|snapshot|extract|lookup)(_|$)/;
const LOOKING_PROGRAM =
  /^(cat|bat|less|head|tail|[efz]?grep|rg|ag|ls|dir|tree|find|fd|stat|file|wc|du|df|ps|pgrep|pwd|which|whereis|type|command|whoami|id|date|uname|printenv|echo|printf|test|\[+|diff|cmp|sort|uniq|cut|tr|awk|sed|jq|journalctl|dmesg|man|lsof|ss|netstat|ping|dig|nslookup)$/;
const LOOKING_VERB = /^(status|logs?|show|list|ls|ps|diff|describe|inspect|info|help|version|doctor|whoami)$/;
const WRITES = /^(>>?(?!\/dev\/null).*|-delete|-exec|--in-place)$/s;

function onlyLooks({ program, args }: Invocation): boolean {
  if (args.some((arg) => WRITES.test(arg) || (program === 'sed' && arg.startsWith('-i')))) return false;
  if (LOOKING_PROGRAM.test(program) || args.includes('--help') || args.includes('--version')) return true;
  return args.slice(0, 2).some((arg) => LOOKING_VERB.test(arg));
}

export function roleOf(step: Step): StepRole {
  if (isHousekeeping(step)) return 'housekeeping';
  if (step.tool !== 'terminal') return LOOKING_TOOL.test(step.tool) ? 'looks' : 'acts';
  return invocationsOf(step).every(onlyLooks) ? 'looks' : 'acts';
}

export function isHousekeeping(step: Step): boolean {
  return HOUSEKEEPING.test(step.tool);
}
