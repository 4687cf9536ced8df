import { resolve } from 'node:path';
import type { Checklist, ChecklistLine } from '../../../shared/checklist.ts';
import type { ReflexSource } from '../../../shared/contract/reflexes.ts';
import { isWaiting } from '../../../shared/proposal.ts';
import { SKILLS_FOLDER } from '../../hermes/layout.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import { type Reflex, reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import { checkReflexApproval, stateKept } from '../../review/reflex/approval.ts';
import { homeSkillOf } from '../../review/reflex/home-skill.ts';
import { type Found, findSource } from '../../review/reflex/source.ts';
import { draftIn } from '../../review/reflex-changes.ts';
import type { Desk } from '../../store/desk.ts';
import { sha256 } from '../../versions/snapshots.ts';
import { AGREEMENTS } from '../moves.ts';
import { askingLine, folderLine } from './file-lines.ts';
import { pluginLine, routingLine } from './home-lines.ts';
import { type LineStatus, todo, waiting } from './line.ts';
import { approvalLine, confirmedLine, liveLine, shadowLine } from './record-lines.ts';

type OfRecord = Record<'approval' | 'shadow' | 'confirmed' | 'live', LineStatus>;

function toApprove(desk: Desk, found: Found, hasFolder: boolean, renamed?: Reflex): LineStatus {
  const { item } = found;
  if (!item || !isWaiting(item)) return waiting('This text is not the approved one.');
  const [blocker] = checkReflexApproval(desk, found);
  if (blocker?.code === 'cron_cannot_ask') return waiting('After you have decided on the steps that ask.');
  if (blocker) return todo(blocker.detail);
  if (renamed)
    return todo(`Only its name is new: it keeps the record and the state of ${renamed.file.name}.`, {
      do: 'approve',
      proposal: item.id,
    });
  const detail = hasFolder
    ? 'It starts in shadow, where it runs nothing.'
    : 'Choose the folder first: a later change makes a new version, whose shadow runs start again.';
  return todo(detail, { do: 'approve', proposal: item.id });
}

/** A record's buttons act on the approved reflex, so they stay on its own page. */
function beforeRename(desk: Desk, approval: LineStatus, renamed: Reflex, canServe: boolean): OfRecord {
  const kept = (line: LineStatus): LineStatus =>
    line.state === 'done' ? line : waiting('As it stands now, after approval.');
  const { shadow, confirmed, live } = onRecord(desk, renamed, canServe);
  return { approval, shadow: kept(shadow), confirmed: kept(confirmed), live: kept(live) };
}

function beforeApproval(approval: LineStatus): OfRecord {
  return {
    approval,
    shadow: waiting(`${AGREEMENTS} runs, after approval.`),
    confirmed: waiting('After approval.'),
    live: waiting('After the lines above.'),
  };
}

function onRecord(desk: Desk, reflex: Reflex, canServe: boolean): OfRecord {
  return {
    approval: approvalLine(desk, reflex),
    shadow: shadowLine(desk, reflex),
    confirmed: confirmedLine(desk, reflex),
    live: liveLine(desk, reflex, canServe),
  };
}

/** Where a proposal's text, or an approved reflex, stands on its way to serving requests. It changes nothing. */
export function checklistOf(desk: Desk, source: ReflexSource): Checklist | null {
  const found = findSource(desk, source);
  const parsed = parseReflex(found.yaml);
  if (!parsed.ok) return null;
  const { file } = parsed;
  const hash = sha256(found.yaml);
  const reflex = [source.id ?? '', file.name]
    .flatMap((name) => reflexesCalled(desk, name))
    .find((each) => each.hash === hash);
  const home = attempt(() => homeSkillOf(desk, found.skill, file.name));
  const skillDir = reflex?.skill_dir ?? resolve(desk.home.path, home.ok ? home.path : SKILLS_FOLDER);
  const folder = folderLine(desk, file, skillDir);
  const plugin = pluginLine(desk);
  const routing = routingLine(desk, reflex?.skill ?? (home.ok ? home.name : file.name), plugin);
  const canServe = plugin.state === 'done' && routing.state === 'done';
  const pending = (): OfRecord => {
    const approved = found.item && draftIn(desk, found.item)?.approved;
    const renames = approved?.file.name === file.name ? undefined : approved;
    const renamed = renames && stateKept(desk, renames, file) ? renames : undefined;
    const approval = toApprove(desk, { ...found, renames }, folder.state === 'done', renamed);
    return renamed ? beforeRename(desk, approval, renamed, canServe) : beforeApproval(approval);
  };
  const { approval, shadow, confirmed, live } = reflex ? onRecord(desk, reflex, canServe) : pending();
  const lines: Record<ChecklistLine['id'], LineStatus> = {
    folder,
    asking: askingLine(file),
    approval,
    plugin,
    routing,
    shadow,
    confirmed,
    live,
  };
  return {
    name: file.name,
    reflex: reflex?.id ?? null,
    lines: Object.entries(lines).map(([id, line]) => ({ id: id as ChecklistLine['id'], ...line })),
  };
}
