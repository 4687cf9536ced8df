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

export const Finding = z.object({
  check: z.string(),
  /** A `note` is worth knowing, and breaks nothing. */
  status: z.enum(['ok', 'note', 'problem']),
  detail: z.string(),
});
export type Finding = z.infer<typeof Finding>;

const Done = PluginStatus.extend({ changes: z.array(z.string()) });

export const plugin = {
  status: oc.output(PluginStatus),
  install: oc.output(Done),
  uninstall: oc.output(Done),
  doctor: oc.output(z.object({ ok: z.boolean(), findings: z.array(Finding) })),
};
