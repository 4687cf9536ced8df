import { isShellCall, kindOf, type ToolKind } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { effectsOf, plainlyChanges } from './effects.ts';
import { commandLineOf, type Invocation, invocationsOf } from './invocations.ts';

/** The agent's own notes and skills are `housekeeping`; a step that only reads `looks`; any other `acts`. */
export type StepRole = 'housekeeping' | 'looks' | 'acts';

const HOUSEKEEPING: ToolKind[] = [
  'view_skill',
  'list_skills',
  'manage_skill',
  'plan',
  'remember',
  'recall',
  'reflect',
  'ask',
];
const LOOKING_TOOL = /(^|_)(read|search|get|list|find|view|snapshot|extract|lookup|query|describe)(_|$)/;
const LOOKING_VERB =
  /^(--help|-h|help|--version|version|list|ls|ps|show|status|get|search|find|lookup|info|view|logs|stats|summary|history|query|count|describe|inspect|preview|diff|check|health|doctor|whoami|ping|peek|--list|--dry-run)$/;
const ACTING_VERB =
  /^((re)?(start|load|set|build|new|name)|stop|add|create|update|clear|(en|dis)able|install|grant|revoke|ship|rotate|flush|sync|kill|pause|resume|bounce|drain|scale|run|apply|bump|(un)?lock|move|copy|edit|write|save|close|mark|archive|restore|backup|import|(re)?index|fix|repair|migrate|upgrade|on|off)$/;
/** Looking verbs that name things too: `list add milk`, `logs rotate`. */
const ALSO_A_NOUN = /^(list|logs|history|status|version|search|stats|view|query|count)$/;
const FIXING_OPTION = /^--(fix|repair|write|apply|clear|reset|update)$/;

/** A guess from its words, for a program that the desk does not know: `check_disk.sh`, `books list`. */
function seemsToLook({ program, args }: Invocation): boolean {
  if (args.includes('--help') || args.includes('--version')) return true;
  const name = program.split(/[-_.]/)[0] ?? '';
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

/**
 * Whether a call changes nothing, as far as its text shows or its names suggest. The guess serves to see through
 * exploration: the review still shows such a program as unknown.
 */
export function onlyLooks(call: ToolCall): boolean {
  if (plainlyChanges(call)) return false;
  const unknown = effectsOf(call).filter(({ kind }) => kind === 'unknown');
  const line = commandLineOf(call);
  if (!line) return unknown.length === 0 || isShellCall(call) || LOOKING_TOOL.test(call.tool);
  const harmless = line.invocations.filter(seemsToLook).flatMap(({ effects }) => effects);
  return unknown.every((effect) => harmless.includes(effect));
}

/** A fetch changes nothing, but what it prints is a service's answer to the work, errors included. */
const fetches = (call: ToolCall): boolean =>
  invocationsOf(call).some(({ program }) => /^(curl|wget|http)$/.test(program));

export function roleOf(call: ToolCall): StepRole {
  if (isHousekeeping(call)) return 'housekeeping';
  return onlyLooks(call) && !fetches(call) ? 'looks' : 'acts';
}

export function isHousekeeping(call: ToolCall): boolean {
  return HOUSEKEEPING.includes(kindOf(call));
}
