import { type Row, reply, tool, user } from '../support/state-writer.ts';
import type { Invention } from './invention.ts';

export interface Skill {
  name: string;
  text: string;
  commands: string[];
  failureRate: number;
}

export interface Job {
  id: string;
  prompt: string;
  skill: Skill | undefined;
  commands: string[];
  /** How often a run repeats the usual commands exactly. */
  regularity: number;
}

const CRON_NOTICE =
  '[IMPORTANT: You are running as a scheduled cron job. If there is nothing to report, say [SILENT] and nothing more.]\n\n';
const ERRORS = [
  'No such file or directory',
  'Connection refused',
  'HTTP 401 Unauthorized',
  'command not found',
];

export function inventSkill(make: Invention, index: number): Skill {
  const name = `${make.name()}-${make.name()}-${index}`;
  const commands = Array.from({ length: make.between(2, 5) }, () => `bin/${name} ${make.name()}`);
  const steps = commands.map((command, i) => `${i + 1}. Run \`${command} NAME\`.`).join('\n');
  const notes = make.lines(make.chance(0.07) ? 24_000 : make.between(800, 6000));
  const text = `---\nname: ${name}\ndescription: ${make.words(8)}\n---\n\n${steps}\n\n${notes}`;
  return { name, text, commands, failureRate: make.chance(0.1) ? 0.4 : 0.05 };
}

export function inventJob(make: Invention, skills: Skill[], index: number): Job {
  const skill = index % 2 === 0 ? make.pick(skills) : undefined;
  const commands = Array.from({ length: make.between(5, 15) }, () => `bin/${make.name()} ${make.words(2)}`);
  return {
    id: make.hex(12),
    prompt: make.words(make.between(10, 200)),
    skill,
    commands,
    regularity: index % 4 < 2 ? 0.92 : 0.25,
  };
}

function command(make: Invention, text: string, failureRate: number): Row[] {
  const fails = make.chance(failureRate);
  const output = fails ? `${make.name()}: ${make.pick(ERRORS)}` : make.output();
  const trailer = make.chance(0.03) ? `\n\n[Hint: ${make.words(12)}]` : '';
  const result = JSON.stringify({ output, exit_code: Number(fails), error: null }) + trailer;
  return tool('terminal', { command: text }, result, `call_${make.hex(24)}`);
}

function exploration(make: Invention): Row[] {
  const [id, path] = [`call_${make.hex(24)}`, `${make.name()}/${make.name()}.md`];
  const roll = make.next();
  if (roll < 0.4) return command(make, `${make.pick(['cat', 'ls', 'grep -r', 'python3'])} ${path}`, 0.2);
  if (roll < 0.75) return tool('read_file', { path }, { content: make.output(), truncated: false }, id);
  if (roll < 0.87)
    return tool('write_file', { path, content: make.lines(1200) }, { bytes_written: 1200 }, id);
  const web = Array.from({ length: 5 }, () => ({ title: make.words(6), description: make.words(40) }));
  return tool('web_search', { query: make.words(4) }, { success: true, data: { web } }, id);
}

function explorations(make: Invention, count: number): Row[] {
  return Array.from({ length: count }, () => exploration(make)).flat();
}

export function cronRun(make: Invention, { prompt, skill, commands, regularity }: Job): Row[] {
  const loaded = skill
    ? `[IMPORTANT: The user has invoked the "${skill.name}" skill, shown below.]\n\n${skill.text.trim()}\n\n` +
      'The user has provided the following instruction alongside the skill invocation: '
    : '';
  const request = user(loaded + CRON_NOTICE + prompt);
  if (make.chance(0.27)) return [request];
  const steps = commands.flatMap((text) => command(make, text, 0.03));
  const extra = make.chance(regularity) ? [] : explorations(make, make.between(1, 6));
  return [
    request,
    ...steps,
    ...extra,
    reply(make.chance(0.16) ? '[SILENT]' : make.words(make.between(20, 120))),
  ];
}

export function humanTurn(make: Invention, skills: Skill[]): Row[] {
  if (make.chance(0.25))
    return [user(make.chance(0.2) ? 'thanks' : make.words(make.between(2, 20))), reply(make.words(40))];
  const skill = make.chance(0.4) ? make.favourite(skills) : undefined;
  const value = make.name();
  const routine = skill && make.chance(0.3);
  const quote = make.chance(0.2) ? `[Replying to: "${make.words(12)}"]\n\n` : '';
  const view = { success: true, name: skill?.name, content: skill?.text };
  return [
    user(routine ? `run ${skill.name} for ${value}` : quote + make.words(make.between(4, 40))),
    ...(skill ? tool('skill_view', { name: skill.name }, view, `call_${make.hex(24)}`) : []),
    ...(skill?.commands.flatMap((text) => command(make, `${text} ${value}`, skill.failureRate)) ?? []),
    ...explorations(make, routine ? 0 : make.between(1, 7)),
    reply(make.words(make.between(10, 150))),
  ];
}
