import { kindOf } from '../../../../shared/hermes/tools.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { type Branch, branchesOf, MODEL, SILENT, SILENT_REPLY } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Slot } from '../../../../shared/reflex/slots.ts';
import type { Capture, ReflexStep } from '../../../../shared/reflex/steps.ts';
import { SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { asksFirst } from '../../../steps/effects.ts';
import { commandTemplate } from '../shell/command-template.ts';
import type { ShellHole } from '../shell/holes.ts';
import type { Surroundings } from '../render.ts';
import { checkLines } from './checks.ts';
import { check, joined, py, ref, text } from './expressions.ts';
import { pythonPattern } from './pattern.ts';
import { PYTHON_RUNTIME } from './runtime.ts';

function cannot(step: ReflexStep, what: string): never {
  throw new Refusal(
    'not_exportable',
    `Step "${step.id}" ${what}, which a script cannot do without Hermes. End the reflex before it, then export.`,
  );
}

/** A script is a straight line: choosing among branches, and remembering the last run, stay with the interpreter. */
function onlyBranch(file: ReflexFile): Branch {
  const [branch, ...others] = branchesOf(file);
  const refuse = (why: string): never => {
    throw new Refusal('not_exportable', `${why} Run it as a reflex.`);
  };
  if (!branch || others.length > 0)
    return refuse(`It has ${others.length + 1} branches, and a script can hold only one.`);
  if (branch.repeats)
    refuse('It answers only when the previous run went the same way, which a script cannot know.');
  const input = Object.keys(branch.when).find((name) => !file.steps.some(({ id }) => id === name));
  if (input) refuse(`It checks the input "${input}" of its job's prompt, which a script is not given.`);
  return branch;
}

function quoted(step: ReflexStep, name: string, hole: ShellHole): string {
  if (hole.role === 'code') return `${name === SKILL_DIR ? 'word' : 'digits'}(${ref(name)})`;
  if (hole.delimiter !== null) cannot(step, 'puts a value in a here-document');
  const quote = hole.quoting === 'single' ? 'in_single' : hole.quoting === 'double' ? 'in_double' : 'word';
  const given = hole.leads ? `no_option(${ref(name)})` : ref(name);
  const value = `${quote}(${hole.inJson ? `json_safe(${given})` : given})`;
  // As in the desk: `2>file` would name a descriptor, and `{a,b}` two words.
  return hole.quoting === 'bare' && !hole.mayStayBare ? `"'" + in_single(${given}) + "'"` : value;
}

function call(step: ReflexStep, exitCode: number): string {
  const { id, tool, args } = step;
  const kind = kindOf(step);
  const path = text(args.path, (value) => `safe(${value})`);
  if (kind === 'read' && args.offset === undefined && args.limit === undefined)
    return `read_file(${py(id)}, ${path})`;
  if (kind === 'write') return `write_file(${py(id)}, ${path}, ${text(args.content)})`;
  if (kind !== 'shell' || args.background || args.pty)
    cannot(step, `uses ${kind === 'shell' ? 'a background or interactive terminal' : tool}`);
  const parts = commandTemplate(String(args.command)).parts.map((part) =>
    typeof part === 'string' ? py(part) : quoted(step, part.name, part.hole),
  );
  const move = args.workdir
    ? [
        `"cd " + shlex.quote(os.path.expanduser(${text(args.workdir, (value) => `safe(${value})`)}))`,
        py(' || exit 126; '),
      ]
    : [];
  return `shell(${py(id)}, ${joined([...move, ...parts])}, ${exitCode})`;
}

function captured(capture: Capture): string {
  if ('json' in capture) return `json_at(out, ${py(capture.json)})`;
  return 'field' in capture
    ? `field(out, ${capture.field}, ${py(capture.separator)})`
    : `sole_match(out, ${py(pythonPattern(capture.pattern))})`;
}

function stepLines(step: ReflexStep, { when }: Branch): string[] {
  const { id, expect = {}, capture = {} } = step;
  const ofBranch = (Object.hasOwn(when, id) && when[id]) || {};
  const hasShapes = expect.shapes ?? ofBranch.shapes;
  return [
    '',
    `out = ${ref(`${id}.output`)} = ${call(step, ofBranch.exit_code ?? expect.exit_code ?? 0)}`,
    hasShapes && 'found = {}',
    ...checkLines(id, expect),
    ...checkLines(id, ofBranch),
    hasShapes && `keep(${py(id)}, found)`,
    ...Object.entries(capture).map(([name, each]) => `${ref(`${id}.${name}`)} = ${captured(each)}`),
  ].filter((line) => typeof line === 'string');
}

function limitsOf(slot: Slot, value: string): (string | false | undefined)[] {
  const fits = (pattern: string): string => `re.fullmatch(${py(pattern)}, ${value})`;
  switch (slot.type) {
    case 'number':
      return [
        fits(slot.decimals === 0 ? '-?[0-9]+' : `-?[0-9]+(\\.[0-9]{1,${slot.decimals ?? ''}})?`),
        `float(${value}) >= ${slot.min ?? 0}`,
        slot.max !== undefined && `float(${value}) <= ${slot.max}`,
      ];
    case 'date':
      return [fits('[0-9]{4}-[0-9]{2}-[0-9]{2}')];
    case 'choice':
      return [`${value} in ${py(slot.of)}`];
    case 'email':
      return [fits('[^@\\s]+@[^@\\s]+\\.[^@\\s]+')];
    case 'url':
      return [
        fits('https?://\\S+'),
        slot.hosts && `urllib.parse.urlsplit(${value}).hostname in ${py(slot.hosts)}`,
      ];
    case 'path':
      return [
        (slot.under ?? '.') === '.'
          ? `not os.path.isabs(${value})`
          : `Path(${value}).is_relative_to(${py(slot.under)})`,
        slot.extensions &&
          `${value}.lower().endswith(tuple(${py(slot.extensions.map((each) => each.toLowerCase().replace(/^\.?/, '.')))}))`,
      ];
    case 'text':
      return [
        fits(slot.pattern ? pythonPattern(slot.pattern) : '.+'),
        slot.max_words !== undefined && `len(re.findall(r"\\S*\\w\\S*", ${value})) <= ${slot.max_words}`,
        slot.max_length !== undefined && `len(${value}) <= ${slot.max_length}`,
      ];
  }
}

function slotLines([name, slot]: [string, Slot]): string[] {
  const value = ref(name);
  const ruled = 'new_values' in slot ? slot : undefined;
  const isSeen = `${value}.lower() in ${py((ruled?.seen ?? []).map((each) => each.toLowerCase()))}`;
  return [
    ruled?.new_values === 'decline' && check(isSeen, `--${name} is outside its limits`),
    ruled?.new_values === 'ask' &&
      check(
        `${isSeen} or ${ref('user agreed')}`,
        `--${name} is new: show it to the user, then add --user-agreed`,
      ),
    slot.type !== 'number' && `no_option(${value})`,
    check(limitsOf(slot, value).filter(Boolean).join(' and '), `--${name} is outside its limits`),
    slot.type === 'date' &&
      `${value} = datetime.date.fromisoformat(${value}).strftime(${py(slot.format ?? '%Y-%m-%d')})`,
    slot.type === 'text' && slot.case && `${value} = ${value}.${slot.case}()`,
  ].filter((line) => typeof line === 'string');
}

interface ScriptOptions {
  header?: string[];
  pinned?: { path: string; sha256: string }[];
  /** It runs before a cron job's prompt, and decides whether the model is woken. */
  gate?: boolean;
}

/** A Python script that does what the reflex does, and needs nothing of the desk. It refuses what it cannot hold. */
export function pythonScript(
  file: ReflexFile,
  { skillDir, timeZone }: Surroundings,
  { header = [], pinned = [], gate = false }: ScriptOptions = {},
): string {
  const branch = onlyBranch(file);
  const { cwd } = file.when.scope;
  const asks = file.steps.filter(asksFirst).map(({ id }) => id);
  const asksOfValues = Object.values(file.slots).some(
    (slot) => 'new_values' in slot && slot.new_values === 'ask',
  );
  const main = [
    'parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)',
    ...Object.entries(file.slots).map(
      ([name, { type }]) =>
        `parser.add_argument(${py(`--${name}`)}, dest=${py(name)}, required=True, help=${py(type)})`,
    ),
    (asks.length > 0 || asksOfValues) &&
      'parser.add_argument("--user-agreed", dest="user agreed", action="store_true")',
    'v.update(vars(parser.parse_args()))',
    asks.length > 0 &&
      check(ref('user agreed'), `ask the user about ${asks.join(', ')} first, then add --user-agreed`),
    ...Object.entries(file.slots).flatMap(slotLines),
    ...Object.entries(file.clock).map(
      ([name, { format, days, months = 0, start_of }]) =>
        `${ref(name)} = clock(${py(format)}, ${days}, ${months}, ${py(start_of)}, ${py(timeZone)})`,
    ),
    JSON.stringify([file.steps, branch]).includes(`{{${SKILL_DIR}}}`) &&
      `${ref(SKILL_DIR)} = ${py(skillDir)}`,
    cwd && check(`os.path.isdir(os.path.expanduser(${py(cwd)}))`, `there is no folder ${cwd}`),
    cwd && `os.chdir(os.path.expanduser(${py(cwd)}))`,
    ...pinned.map(({ path, sha256 }) => `unchanged(${py(path)}, ${py(sha256)})`),
    ...file.steps.flatMap((step) => stepLines(step, branch)),
    '',
    `return ${branch.answer === MODEL ? 'None' : text(branch.answer === SILENT ? SILENT_REPLY : branch.answer)}`,
  ].filter((line) => typeof line === 'string');
  return [
    '#!/usr/bin/env python3',
    // Python would take "coding: x" anywhere in a comment on this line for the file's encoding.
    '# coding: utf-8',
    ...header.map((line) => `# ${line.replace(/[\r\n]/g, ' ')}`),
    `"""The reflex ${file.name}, exported by Reflex Desk. Its steps are in main(), at the end."""`,
    PYTHON_RUNTIME,
    '',
    'def main():',
    ...main.map((line) => line && `    ${line}`),
    `\n\nif __name__ == "__main__":\n    ${gate ? 'as_wake_gate' : 'as_command'}(main)\n`,
  ].join('\n');
}
