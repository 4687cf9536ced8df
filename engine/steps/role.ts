import type { Step } from '../../shared/episode.ts';
import { Memo } from '../../shared/memo.ts';
import type { Effect } from '../../shared/reflex/steps.ts';
import { type Invocation, invocationsOf, LONGEST_READ } from '../outcomes/command.ts';
import { kindsOfProgram } from './program-effects.ts';

/** The agent's own notes and skills are `housekeeping`; a step that only reads `looks`; any other `acts`. */
export type StepRole = 'housekeeping' | 'looks' | 'acts';

const HOUSEKEEPING = new Set(
  'skill_view skills_list skill_manage todo memory session_search tool_search tool_describe clarify think'.split(
    ' ',
  ),
);
const LOOKING_TOOL = /(^|_)(read|search|get|list|find|view|snapshot|extract|lookup|query|describe)(_|$)/;
const LOOKING_VERB =
  /^(--help|-h|help|--version|version|list|ls|ps|show|status|get|search|find|lookup|info|view|logs|stats|summary|history|query|count|describe|inspect|preview|diff|check|health|doctor|whoami|ping|peek|--list|--dry-run)$/;
const ACTING_VERB =
  /^((re)?(start|load|set|build|new|name)|stop|add|create|update|clear|(en|dis)able|install|grant|revoke|ship|rotate|flush|sync|kill|pause|resume|bounce|drain|scale|run|apply|bump|(un)?lock|move|copy|edit|write|save|close|mark|archive|restore|backup|import|(re)?index|fix|repair|migrate|upgrade|on|off)$/;
/** Looking verbs that name things too: `list add milk`, `logs rotate`. */
const ALSO_A_NOUN = /^(list|logs|history|status|version|search|stats|view|query|count)$/;
const FIXING_OPTION = /^--(fix|repair|write|apply|clear|reset|update)$/;
const REDIRECT = /^>>?(?!\/dev\/null)/;

export const changesSomething = (kind: Effect['kind']): boolean => kind !== 'reads' && kind !== 'network';

export const toolSeemsToLook = (tool: string): boolean => LOOKING_TOOL.test(tool);

/** A guess from its words, for a program that the desk does not know: `check_disk.sh`, `books list`. */
export function seemsToLook({ program, args }: Invocation): boolean {
  const name = program.replace(/^.*[/\\]/, '').split(/[-_.]/)[0] ?? '';
  // In `svc restart search`, "search" is what is restarted.
  const [verb, next = ''] = [name, ...args.slice(0, 2)].filter(
    (word) => LOOKING_VERB.test(word) || ACTING_VERB.test(word),
  );
  if (verb === undefined) return false;
  if (args.includes('--dry-run')) return true;
  const actsOnIt =
    ALSO_A_NOUN.test(verb) &&
    ACTING_VERB.test(next) &&
    !/^(new|name|build|run|index|backup|archive|on|off)$/.test(next);
  return LOOKING_VERB.test(verb) && !actsOnIt && !args.some((arg) => FIXING_OPTION.test(arg));
}

function onlyLooks(invocation: Invocation): boolean {
  const { program, args } = invocation;
  if (args.some((arg) => REDIRECT.test(arg) || arg === '-exec') || program === 'xargs') return false;
  if (args.includes('--help') || args.includes('--version')) return true;
  // A fetch changes nothing, but what it prints is a service's answer to the work, errors included.
  if (/^(curl|wget|http)$/.test(program)) return false;
  const changes = kindsOfProgram(program, args).filter(changesSomething);
  return changes.every((kind) => kind === 'unknown' && seemsToLook(invocation));
}

const ofCommand = new Memo<StepRole>(5000);

export function roleOf(step: Step): StepRole {
  if (isHousekeeping(step)) return 'housekeeping';
  if (step.tool !== 'terminal') return toolSeemsToLook(step.tool) ? 'looks' : 'acts';
  const { command } = step.args;
  if (typeof command !== 'string') return 'looks';
  return ofCommand.get(command.slice(0, LONGEST_READ), () =>
    invocationsOf(step).every(onlyLooks) ? 'looks' : 'acts',
  );
}

export function isHousekeeping(step: Step): boolean {
  return HOUSEKEEPING.has(step.tool);
}
