import { z } from 'zod';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import { Refusal } from '../../shared/reason.ts';
import { parseShape, requireKnownAction } from './pending.ts';
import { parseSkill, SKILL_FILE } from './skills.ts';

const name = z.string().min(1);
const text = z.string().min(1);

const SkillWrite = z.discriminatedUnion('action', [
  z.object({ action: z.literal('create'), name, content: text, category: z.string().nullish() }),
  z.object({ action: z.literal('edit'), name, content: text }),
  z.object({
    action: z.literal('patch'),
    name,
    old_string: text,
    new_string: z.string(),
    file_path: z.string().nullish(),
    replace_all: z.boolean().nullish(),
  }),
  z.object({ action: z.literal('delete'), name, absorbed_into: z.string().nullish() }),
  z.object({ action: z.literal('write_file'), name, file_path: text, file_content: z.string() }),
  z.object({ action: z.literal('remove_file'), name, file_path: text }),
]);
export type SkillWrite = z.infer<typeof SkillWrite>;

const ACTIONS = SkillWrite.options.map(({ shape }) => shape.action.value);

const Batch = z.object({ operations: z.array(z.record(z.string(), z.unknown())).min(1).max(20) });

function parseWrite(fields: Record<string, unknown>): SkillWrite {
  requireKnownAction(fields, ACTIONS);
  // Releases that have the batch form spell a whole rewrite as a patch with `content`.
  const rewrites = fields.action === 'patch' && fields.content && !fields.old_string;
  return parseShape(SkillWrite, rewrites ? { ...fields, action: 'edit' } : fields);
}

/** The writes in a staged `skill_manage` call, in order. A batch may span several skills. */
export function skillWritesOf(payload: Record<string, unknown>): SkillWrite[] {
  if (payload.action !== 'batch' && payload.operations == null) return [parseWrite(payload)];
  const { operations } = parseShape(Batch, payload);
  return operations.map((operation) => parseWrite({ ...operation, name: operation.name || payload.name }));
}

/**
 * Applies a patch only where its text matches exactly. Hermes would go on to fuzzy matches,
 * which can overwrite a line that the patch never named.
 */
function applyPatch(before: string, patch: Extract<SkillWrite, { action: 'patch' }>, path: string): string {
  // Hermes reads with universal newlines, so its patches say \n whatever the file's lines end in.
  const pieces = plainText(before).split(plainText(patch.old_string));
  if (pieces.length === 1) {
    throw new Refusal(
      'no_match',
      `The text that this patch replaces is not in ${path}, and the desk does not guess.`,
    );
  }
  if (pieces.length > 2 && !patch.replace_all) {
    throw new Refusal(
      'several_matches',
      `The text that this patch replaces is in ${path} ${pieces.length - 1} times, and the patch does not say which.`,
    );
  }
  return withEndingsOf(before, pieces.join(plainText(patch.new_string)));
}

/** What a write does to the skill in the folder `write.name`. `path` is as Hermes was given it. */
type SkillEffect =
  | { does: 'create'; category?: string | null; text: string }
  | { does: 'delete'; heir?: string }
  | { does: 'rewrite'; text: string }
  | { does: 'put'; path: string; text: string }
  | { does: 'patch'; path: string; apply(before: string, path: string): string }
  | { does: 'remove'; path: string };

export function effectOfWrite(write: SkillWrite): SkillEffect {
  switch (write.action) {
    case 'create':
      return { does: 'create', category: write.category, text: write.content };
    case 'delete':
      return { does: 'delete', heir: write.absorbed_into?.trim() };
    case 'edit':
      return { does: 'rewrite', text: write.content };
    case 'write_file':
      return { does: 'put', path: write.file_path, text: write.file_content };
    case 'patch':
      return {
        does: 'patch',
        path: write.file_path || SKILL_FILE,
        apply: (before, path) => applyPatch(before, write, path),
      };
    case 'remove_file':
      return { does: 'remove', path: write.file_path };
  }
}

/** The skill that a staged call names, even if the rest of it is malformed. */
export const skillNamedIn = ({ name: given }: Record<string, unknown>): string =>
  typeof given === 'string' ? given.slice(0, 100) : '';

/** From what the write does: a record's own summary is free text, and could say anything. */
export function describeSkillWrite(write: SkillWrite): string {
  switch (write.action) {
    case 'create':
      return ['New skill', parseSkill(write.content).description].filter(Boolean).join(': ');
    case 'edit':
      return `Rewrite ${SKILL_FILE}`;
    case 'patch':
      return `Patch ${write.file_path || SKILL_FILE}`;
    case 'delete':
      return write.absorbed_into
        ? `Delete the skill, as absorbed into ${write.absorbed_into}`
        : 'Delete the skill';
    case 'write_file':
      return `Write ${write.file_path}`;
    case 'remove_file':
      return `Remove ${write.file_path}`;
  }
}
