import type { Incident, Job } from '../../shared/job.ts';
import { cronRows } from '../confidence/records.ts';
import type { Desk } from '../store/desk.ts';

export function listJobs(desk: Desk): Job[] {
  return cronRows(desk, {}).map((row) => ({
    id: row.id,
    name: row.name,
    health: row.present ? (row.enabled ? (row.failing ? 'failing' : 'healthy') : 'paused') : 'removed',
    since: null,
    cause: row.failing,
    warning: null,
    incident: null,
    schedule: row.schedule,
    script_only: row.script_only,
    last_run_at: row.last_used_at,
    next_run_at: null,
    recent: [],
    runs: row.use_count,
    bad_runs: row.failure_count,
    unanswered_runs: 0,
    silent_runs: 0,
    total_calls: Math.round((row.avg_api_calls ?? 0) * row.use_count),
    total_tokens: Math.round((row.avg_tokens ?? 0) * row.use_count),
    total_cost_usd: row.avg_cost_usd && row.avg_cost_usd * row.use_count,
    silent_tokens: 0,
    silent_cost_usd: null,
  }));
}

export function listIncidents(_desk: Desk, _query: { open?: boolean; job?: string } = {}): Incident[] {
  return [];
}
