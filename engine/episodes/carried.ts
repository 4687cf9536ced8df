import { SCRIPTS_FOLDER } from '../hermes/layout.ts';
import type { LoadedSkill } from '../hermes/skill-markers.ts';
import type { Turn } from '../hermes/turns.ts';
import { commandsInText, type Invoked, isToolbox, type Traces, tracesOf } from './traces.ts';

/** A skill that is in the model's context, and the work done under it so far. */
interface InContext {
  skill: LoadedSkill;
  prescribed?: Invoked[];
  work: Traces[];
  /** The last turn with tools was its own. */
  current: boolean;
}

/** How far back a skill's own work is remembered, which keeps a long chat linear. */
const REMEMBERED_TURNS = 8;

function follows(command: Invoked, entry: InContext): boolean {
  entry.prescribed ??= commandsInText(entry.skill.text ?? '');
  return entry.prescribed.some(
    ({ program, action }) => program === command.program && (!action || action === command.action),
  );
}

/** How plainly a turn goes on with a skill's work: 0 for not at all. */
function continuity(traces: Traces, entry: InContext): number {
  const { skill, work, current } = entry;
  const ran = work.flatMap((earlier) => earlier.commands);
  const prescribed =
    traces.commands.filter((command) => follows(command, entry)).length +
    traces.tools.filter((tool) => skill.text?.includes(tool)).length +
    Number(
      traces.opened.includes(skill.name) ||
        (skill.dir !== null && traces.mentions.includes(`${skill.dir}/${SCRIPTS_FOLDER}/`)),
    );
  if (prescribed > 0 || !current) return 2 * prescribed;
  // What the text does not spell out counts only straight after the skill's own work.
  const sameProgram = traces.commands.some(({ program, action }) =>
    ran.some((earlier) => earlier.program === program && (earlier.action === action || !isToolbox(program))),
  );
  const sameFile = work.some((earlier) => earlier.written.some((path) => traces.mentions.includes(path)));
  const sameTool = work.some((earlier) => earlier.tools.some((tool) => traces.tools.includes(tool)));
  return Number(sameProgram || sameFile || sameTool);
}

function bestContinued(traces: Traces, context: Iterable<InContext>): InContext | undefined {
  let best: InContext | undefined;
  let most = 1;
  // Entries are in order of last use, so the latest wins a tie.
  for (const entry of context) {
    const score = continuity(traces, entry);
    if (score >= most) [best, most] = [entry, score];
  }
  return best;
}

/**
 * The skills that each turn counts for: those loaded in it or, failing that, the one loaded earlier whose
 * work it goes on with. A skill stays in the model's context with no further marker.
 */
export function skillsByTurn(turns: Turn[]): LoadedSkill[][] {
  if (turns.length === 1) return turns.map((turn) => turn.skills);
  const context = new Map<string, InContext>();
  return turns.map((turn) => {
    if (turn.skills.length === 0 && (context.size === 0 || turn.steps.length === 0)) return [];
    const traces = tracesOf(turn.steps);
    const carried = turn.skills.length === 0 ? bestContinued(traces, context.values()) : undefined;
    // From 0.20 on, viewing a skill again returns no text.
    const skills = carried
      ? [{ ...carried.skill, via: 'carried' as const }]
      : turn.skills.map((skill) =>
          skill.text ? skill : { ...(context.get(skill.name)?.skill ?? skill), via: skill.via },
        );
    if (turn.undone) return skills;
    for (const entry of context.values()) entry.current = false;
    for (const skill of skills) {
      const work = [...(context.get(skill.name)?.work ?? []), traces].slice(-REMEMBERED_TURNS);
      context.delete(skill.name);
      context.set(skill.name, { skill, work, current: true, prescribed: carried?.prescribed });
    }
    return skills;
  });
}
