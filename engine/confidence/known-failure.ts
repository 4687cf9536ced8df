import type { FailureMode, Recovery } from '../../shared/record.ts';

const HEADING = '## Known failures';

/** Fenced with more backticks than the text holds, so that nothing in it can close the fence. */
function ticksFor(text: string, fewest: number): string {
  return '`'.repeat(Math.max(fewest, ...[...text.matchAll(/`+/g)].map(([run]) => run.length + 1)));
}

function inline(text: string): string {
  const ticks = ticksFor(text, 1);
  const line = text.replace(/\s+/g, ' ');
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

function block(steps: string[]): string[] {
  const text = steps.join('\n');
  const fence = ticksFor(text, 3);
  return ['', ...[fence, ...text.split('\n'), fence].map((line) => `  ${line}`)];
}

function noteOn(mode: FailureMode, recovery: Recovery): string[] {
  if (recovery.correction) {
    const lesson = `- A person had to correct the result, with ${inline(recovery.correction)}. Get that right the first time.`;
    return recovery.steps.length > 0 ? [`${lesson} This put it right:`, ...block(recovery.steps)] : [lesson];
  }
  const when = recovery.failed ? `${inline(recovery.failed)} fails` : 'it fails';
  return [
    `- If ${when} with ${inline(mode.pattern)}, this has worked (adapt its values):`,
    ...block(recovery.steps),
  ];
}

/** SKILL.md with a note on a failure mode, and on what got past it, under "Known failures". */
export function withKnownFailure(text: string, mode: FailureMode, recovery: Recovery): string {
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const note = noteOn(mode, recovery);
  if (text.includes(note.join(ending))) return text;
  const heading = /^## Known failures[ \t]*\r?\n(?:\r?\n)?/im.exec(text);
  if (!heading) return [text.trimEnd(), '', HEADING, '', ...note, ''].join(ending);
  const at = heading.index + heading[0].length;
  return text.slice(0, at) + [...note, ''].join(ending) + text.slice(at);
}

function wordsIn(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .replace(/<\w+>/g, '')
      .match(/\p{L}{4,}|\d{3}/gu),
  );
}

const COMMON = wordsIn(
  'error failed failure with this that from file when then could cannot exit code the person',
);

/** Whether what a change adds speaks of a failure mode, or of the steps that got past it. */
export function mentions(
  before: string,
  after: string,
  mode: FailureMode,
  recovery: Recovery | null,
): boolean {
  const [old, added] = [wordsIn(before), wordsIn(after)];
  const telling = wordsIn([mode.pattern, recovery?.correction, ...(recovery?.steps ?? [])].join(' '));
  return [...telling].some((word) => added.has(word) && !old.has(word) && !COMMON.has(word));
}
