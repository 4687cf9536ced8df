export type Entry = Record<string, unknown>;

/** A job as Hermes 0.19 stores it. */
export function jobEntry(id: string, fields: Entry = {}): Entry {
  return {
    id,
    name: `Job ${id}`,
    prompt: 'Send the tide report.',
    skills: [],
    skill: null,
    model: null,
    provider: null,
    provider_snapshot: 'custom',
    model_snapshot: 'tern',
    script: null,
    no_agent: false,
    schedule: { kind: 'interval', minutes: 60, display: 'every 60m' },
    schedule_display: 'every 60m',
    repeat: { times: null, completed: 3 },
    enabled: true,
    state: 'scheduled',
    paused_at: null,
    paused_reason: null,
    created_at: '2026-01-01T08:00:00+09:00',
    next_run_at: '2026-03-06T21:30:00+09:00',
    last_run_at: '2026-03-06T20:30:00+09:00',
    last_status: 'ok',
    last_error: null,
    deliver: 'local',
    ...fields,
  };
}
