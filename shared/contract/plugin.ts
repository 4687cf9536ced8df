import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Time } from '../time.ts';

export const PluginStatus = z.object({
  installed: z.boolean(),
  enabled: z.boolean(),
  /** The files, and the bridge's command, are those that this desk would write. */
  up_to_date: z.boolean(),
  folder: z.string(),
  /** When Hermes last asked about a request. */
  last_request_at: Time.nullable(),
  /** What installing, and uninstalling, would change in the home. */
  install_changes: z.array(z.string()),
  uninstall_changes: z.array(z.string()),
});
export type PluginStatus = z.infer<typeof PluginStatus>;

export const PluginHealth = z.object({
  /**
   * `unchecked` until this plugin has served a request in this Hermes, in a scratch home; `unheard` until a real
   * request has come through it; `silent` while Hermes takes requests that do not.
   */
  state: z.enum(['missing', 'outdated', 'unchecked', 'failed', 'unheard', 'silent', 'working']),
  detail: z.string(),
  /** Of the last check. */
  checked_at: Time.nullable(),
  hermes_version: z.string().nullable(),
});
export type PluginHealth = z.infer<typeof PluginHealth>;

/** In a few words, for where routing is said to be on. */
export const HEALTH_LABELS: Record<PluginHealth['state'], string> = {
  missing: 'no plugin',
  outdated: 'plugin outdated',
  unchecked: 'plugin not checked',
  failed: 'plugin failed its check',
  unheard: 'plugin not heard yet',
  silent: 'plugin silent',
  working: 'plugin working',
};

export const DoctorFinding = z.object({
  check: z.string(),
  /** A `note` is worth knowing, and breaks nothing. */
  status: z.enum(['ok', 'note', 'problem']),
  detail: z.string(),
  /** The command that helps, for a terminal. The app has a button. */
  hint: z.string().optional(),
});
export type DoctorFinding = z.infer<typeof DoctorFinding>;

const Done = PluginStatus.extend({ changes: z.array(z.string()) });

export const plugin = {
  status: oc.output(PluginStatus),
  health: oc.output(PluginHealth),
  install: oc.output(Done),
  uninstall: oc.output(Done),
  doctor: oc.output(z.object({ ok: z.boolean(), findings: z.array(DoctorFinding) })),
};
