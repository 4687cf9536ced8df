import { stringify } from 'csv-stringify/sync';
import type { CronRow, SkillRow, TrackRecord } from '../../shared/record.ts';

const FIGURES = [
  'confidence_score',
  'confidence_low',
  'confidence_high',
  'use_count',
  'success_count',
  'confirmed_count',
  'failure_count',
  'unknown_count',
  'last_used_at',
  'last_success_at',
  'last_failure_at',
  'avg_api_calls',
  'avg_tool_calls',
  'avg_tokens',
  'avg_cost_usd',
  'avg_duration_ms',
  'failing',
  'known_failure_modes',
  'common_tools',
];

function flattened(row: TrackRecord): object {
  return {
    ...row,
    known_failure_modes: row.known_failure_modes.map((mode) => `${mode.summary} (${mode.count})`).join('; '),
    common_tools: row.common_tools.map((tool) => `${tool.name} (${tool.count})`).join('; '),
  };
}

function csvOf(rows: object[], columns: string[]): string {
  // Without the escape, a spreadsheet runs a cell that starts with "=".
  return stringify(rows, {
    header: true,
    columns,
    escape_formulas: true,
    quoted_match: /[\r\n;\t]/,
    cast: { number: (value) => `${Number(value.toFixed(6))}` },
  });
}

export function skillsCsv(skills: SkillRow[]): string {
  const rows = skills.map((skill) => ({
    ...flattened(skill),
    flags: skill.flags.map((flag) => flag.code).join('; '),
  }));
  return csvOf(rows, ['name', 'tier', ...FIGURES, 'view_count', 'manage_count', 'flags']);
}

export function cronJobsCsv(jobs: CronRow[]): string {
  return csvOf(jobs.map(flattened), ['id', 'name', 'schedule', 'hermes_status', ...FIGURES]);
}
