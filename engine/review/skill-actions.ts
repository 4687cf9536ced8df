import type { LibraryAction, SkillAction } from '../../shared/library.ts';
import { withDisabledSkills } from '../hermes/config.ts';
import { CONFIG_FILE } from '../hermes/layout.ts';
import type { Desk } from '../store/desk.ts';
import { textToEdit } from '../text/decode.ts';
import { type ConfigEdit, configBefore, configBytes } from '../versions/config-edits.ts';
import type { Change, Item } from './items.ts';

/** What a change does to a skill besides changing its files, if anything. */
export function actionOf({ archive, next, disabled }: Change): LibraryAction | null {
  if (archive && next === null) return 'archive';
  return disabled === undefined ? null : disabled ? 'disable' : 'enable';
}

export function actionsIn({ changes }: Pick<Item, 'changes'>): SkillAction[] {
  return changes.flatMap((change) => {
    const action = actionOf(change);
    return action ? { name: change.name, path: change.path, action } : [];
  });
}

/** The edit to config.yaml, as it is now, that approving a proposal makes, or undoing that; none if it is as wanted. */
export function configEditOf(desk: Desk, { changes }: Item, undo = false): ConfigEdit | undefined {
  const wanted = changes.flatMap(({ name, disabled }) => (disabled === undefined ? [] : { name, disabled }));
  if (wanted.length === 0) return undefined;
  const edited = (bytes: Buffer | null, back: boolean): Buffer =>
    Buffer.from(
      withDisabledSkills(
        bytes ? textToEdit(bytes, CONFIG_FILE) : '',
        new Map(wanted.map(({ name, disabled }) => [name, disabled !== back])),
      ),
    );
  const before = configBytes(desk);
  // While nobody else has edited the file, an undo gives back its very bytes.
  const earlier = undo && before ? configBefore(desk, 'approve', before) : undefined;
  if (earlier !== undefined && before?.equals(edited(earlier, false))) return { before, after: earlier };
  const after = edited(before, undo);
  return after.equals(before ?? Buffer.alloc(0)) ? undefined : { before, after };
}
