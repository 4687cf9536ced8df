import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { type Actor, requireOperator, THE_DESK } from '../../shared/actor.ts';
import type { Alert } from '../../shared/alert.ts';
import type { Home } from '../../shared/home.ts';
import { Refusal } from '../../shared/reason.ts';
import { installedSettings } from '../routing/plugin/bridge-settings.ts';
import { dismissAlert, openAlerts, raiseAlert } from '../store/alerts.ts';
import { audit } from '../store/audit.ts';
import { fileTime } from '../store/backups.ts';
import { type Desk, deskFolder, openDesk } from '../store/desk.ts';
import { readHomeRecord } from '../store/home-record.ts';
import { PARTS } from '../store/migrate.ts';
import { requireUnused } from '../store/restore.ts';
import { type FormerHome, formerHome } from './former-homes.ts';

const QUESTION = 'home_maybe_moved';

function withDesk<T>(dataDir: string, home: Home, work: (desk: Desk) => T): T {
  const desk = openDesk(dataDir, home);
  try {
    return work(desk);
  } finally {
    desk.store.close();
  }
}

function alert(desk: Desk, alert_type: string, id: string, message: string): void {
  const at = desk.now().toISOString();
  raiseAlert(desk, { id: `${alert_type}:${id}`, alert_type, subject: 'home', message, at, link: null });
}

function noteMove(desk: Desk, actor: Actor, from: string | null): void {
  const to = desk.home.path;
  desk.store.transaction('desk', () => {
    // A write that was cut short is undone where its files are now.
    const inJson = (path: string): string => JSON.stringify(path + sep).slice(0, -1);
    if (from)
      desk.store.sql('UPDATE intents SET intent = replace(intent, ?, ?)').run(inJson(from), inJson(to));
    const reason = `The home moved${from ? ` from ${from}` : ''} to ${to}, and its history with it.`;
    audit(desk, actor, { action: 'move_home', subject: 'home', reason });
    const served = installedSettings(desk)?.home;
    if (served !== undefined && !existsSync(served))
      alert(desk, 'home_moved', to, `${reason} No reflex runs until you install the plugin again.`);
  });
}

function ask(desk: Desk, { dir, path }: FormerHome): void {
  const other = path ? `the one at ${path}` : 'one that was opened from another path';
  alert(
    desk,
    QUESTION,
    basename(dir),
    `This home looks like ${other}, and starts with no versions or approvals. Has it moved here?`,
  );
}

/** Before a home is first opened at its path: takes over its history from before a move, or asks where that is in doubt. */
export function followMove(dataDir: string, home: Home): void {
  const dir = deskFolder(dataDir, home);
  const former = existsSync(dir) ? undefined : formerHome(dataDir, home);
  if (!former) return;
  if (!former.certain) return withDesk(dataDir, home, (desk) => ask(desk, former));
  try {
    renameSync(former.dir, dir);
  } catch (error) {
    // Another process was quicker.
    if (existsSync(dir)) return;
    throw error;
  }
  withDesk(dataDir, home, (desk) => noteMove(desk, THE_DESK, former.path));
}

export const isQuestion = ({ alert_type }: Alert): boolean => alert_type === QUESTION;

/** Whether this home has moved, until the operator says. */
export function openQuestion(desk: Desk): Alert | undefined {
  return openAlerts(desk).find(isQuestion);
}

export function denyMove(dataDir: string, home: Home, actor: Actor): void {
  requireOperator(actor, 'say whether a home has moved');
  withDesk(dataDir, home, (desk) => dismissAlert(desk, openQuestion(desk)?.id ?? ''));
}

/** Takes over the history of the home that was at `from`, or that the desk asked about. Returns where this path's own is set aside. */
export function confirmMove(dataDir: string, home: Home, actor: Actor, from?: string): string {
  requireOperator(actor, 'say whether a home has moved');
  const asked = withDesk(dataDir, home, openQuestion)?.id.slice(QUESTION.length + 1);
  if (!from && !asked)
    throw new Refusal(
      'no_history',
      'Say where the home was.',
      '`reflex-desk moved yes --from PATH` does that.',
    );
  const dir = deskFolder(dataDir, home);
  const former = from ? deskFolder(dataDir, { ...home, path: resolve(from) }) : join(dir, '..', asked ?? '');
  if (former === dir || !existsSync(former))
    throw new Refusal('no_history', `The desk has no other history of a home at ${from ?? 'that path'}.`);
  for (const folder of [former, dir])
    requireUnused(join(folder, PARTS.desk.file), 'any Hermes that has the plugin, and any other Reflex Desk');
  const path = from ? resolve(from) : (readHomeRecord(former)?.path ?? null);
  const aside = join('replaced', `home-${fileTime(new Date())}`);
  mkdirSync(join(former, 'replaced'), { recursive: true, mode: 0o700 });
  renameSync(dir, join(former, aside));
  renameSync(former, dir);
  withDesk(dataDir, home, (desk) => noteMove(desk, actor, path));
  return join(dir, aside);
}
