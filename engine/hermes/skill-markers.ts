import type { SkillLoad } from '../../shared/episode.ts';

/** A skill that a transcript shows being loaded. */
export interface LoadedSkill {
  name: string;
  via: SkillLoad['via'];
  /** SKILL.md as the model saw it, where the transcript holds it. */
  text: string | null;
  dir: string | null;
}

export interface SkillInvocation {
  skills: LoadedSkill[];
  /** What is left of the message: the person's instruction, or a cron job's notice and prompt. */
  rest: string;
}

const INSTRUCTION = '\n\nThe user has provided the following instruction alongside the skill invocation: ';
const CRON_INSTRUCTION = new RegExp(
  `${INSTRUCTION}\\[(?:IMPORTANT|SYSTEM): You are running as a scheduled cron job`,
);
const MARKER =
  /\[(?<=(?:^|\n\n)\[)(?:(?:IMPORTANT|SYSTEM): The (?:user has invoked the "([^"\n]+)" (skill|skill bundle|stacked skill bundle),|"([^"\n]+)" skill is auto-loaded\.)|Loaded as part of the )[^\n]*\]\n\n/g;
const OPENS =
  /^\[(?:IMPORTANT|SYSTEM): The (?:user has invoked the "|"[^"\n]+" skill is auto-loaded|following skill\(s\) were listed)/;
/** Each paragraph that Hermes may add after a skill's text. */
const APPENDIX =
  /\n\n(?:\[Skill directory: |\[Skill config|\[Skill setup note: |\[This skill has supporting files|Load any of these with skill_view|To view any of these, use|\[Runtime note: )/g;

export function frontmatterName(text: string): string | undefined {
  const frontmatter = /^\uFEFF?---[^\n]*\n([\s\S]*?)\n---/.exec(text)?.[1] ?? '';
  return /^name:[ \t]*["']?([^"'\r\n#>|]*[^"'\s#>|])/m.exec(frontmatter)?.[1];
}

function loaded(typed: string, via: SkillLoad['via'], block: string): LoadedSkill {
  const end = block.search(APPENDIX);
  const text = (end < 0 ? block : block.slice(0, end)).trim();
  const dir = end < 0 ? undefined : /\[Skill directory: ([^\n]*)\]/.exec(block.slice(end))?.[1];
  // A cron job names a skill as the operator typed it: perhaps its folder, or `category/folder`.
  const name = typed.includes(':') ? typed : (frontmatterName(text) ?? typed.split('/').at(-1) ?? typed);
  return { name, via, text: text || null, dir: dir ?? null };
}

/** A channel's skill has no marker before the person's words: they follow its last appendix. */
function afterChannelSkill(block: string): string {
  const last = [...block.matchAll(APPENDIX)].at(-1);
  const end = last ? block.indexOf('\n\n', last.index + 2) : block.lastIndexOf('\n\n');
  return end < 0 ? '' : block.slice(end + 2);
}

function splitInstruction(message: string): [head: string, instruction: string] {
  // Another job's output, further on in a cron run's message, quotes that job's whole message.
  const cron = message.search(CRON_INSTRUCTION);
  if (cron >= 0) return [message.slice(0, cron), message.slice(cron + INSTRUCTION.length)];
  const at = message.lastIndexOf(INSTRUCTION);
  if (at < 0) return [message, ''];
  return [
    message.slice(0, at),
    message.slice(at + INSTRUCTION.length).split('\n\n[Runtime note:', 1)[0] ?? '',
  ];
}

/** Reads a message in which Hermes expanded skills, by whichever means; null for any other message. */
export function invocationOf(message: string): SkillInvocation | null {
  if (!OPENS.test(message)) return null;
  const [head, instruction] = splitInstruction(message);
  const markers = [...head.matchAll(MARKER)];
  const result: SkillInvocation = { skills: [], rest: instruction };
  let bundle: { names: string[]; via: SkillLoad['via'] } = { names: [], via: 'bundle' };
  for (const [i, marker] of markers.entries()) {
    const block = head.slice(marker.index + marker[0].length, markers[i + 1]?.index);
    const [, invoked, kind, bound] = marker;
    if (bound) {
      const words = i === markers.length - 1 ? afterChannelSkill(block) : '';
      result.skills.push(loaded(bound, 'channel', block.slice(0, block.length - words.length)));
      result.rest ||= words;
    } else if (invoked && kind === 'skill') result.skills.push(loaded(invoked, 'slash', block));
    else if (invoked) {
      const names = /^Skills loaded: (.*)$/m.exec(block)?.[1]?.split(', ') ?? [];
      bundle = { names, via: kind === 'skill bundle' ? 'bundle' : 'stacked' };
      result.rest ||= /\nUser instruction: ([\s\S]*)/.exec(block)?.[1] ?? '';
    } else {
      const name = bundle.names.shift();
      if (name) result.skills.push(loaded(name, bundle.via, block));
    }
  }
  return result;
}

/** The skill that a `skill_view` result loaded. Viewing one of its support files is no load. */
export function viewedSkill(fields: Record<string, unknown> | null): LoadedSkill | null {
  if (fields?.success !== true || typeof fields.name !== 'string' || fields.file !== undefined) return null;
  const { name, content, skill_dir } = fields;
  return {
    name,
    via: 'skill_view',
    text: typeof content === 'string' && content && !fields.dedup ? content : null,
    dir: typeof skill_dir === 'string' ? skill_dir : null,
  };
}
