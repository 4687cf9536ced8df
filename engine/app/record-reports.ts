// Skills' and jobs' records as reports and files. A skill's tier depends on its reflexes, which confidence cannot see.
import type { Insights } from '../../shared/contract/confidence.ts';
import type { Window } from '../../shared/time.ts';
import { cardMarkdown, cardOf } from '../confidence/card.ts';
import { cronJobsCsv, skillsCsv } from '../confidence/csv.ts';
import { sinceOf, skillRecord, skillRow, skillRows, versionRecords } from '../confidence/records.ts';
import { sessionsUsing } from '../confidence/uses.ts';
import { jobRecords } from '../jobs/track-records.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';

interface Exported {
  file_name: string;
  text: string;
}

export function executableSkills(desk: Desk): Set<string> {
  return new Set(listReflexes(desk).flatMap(({ skill, state }) => (state === 'live' ? skill : [])));
}

export function skillsIn(desk: Desk, { days }: Window) {
  return skillRows(desk, { days, executable: executableSkills(desk) });
}

export function skillsWithSessions(desk: Desk, window: Window): Insights['skills'] {
  const since = sinceOf(desk, window);
  const skills = skillsIn(desk, window);
  return desk.store.reading(() =>
    skills.map((skill) => Object.assign(skill, { session_ids: sessionsUsing(desk, skill.name, since) })),
  );
}

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function exportRecords(
  desk: Desk,
  input: Window & { of: 'skills' | 'cron'; format: 'csv' | 'json' },
): Exported {
  const writers = {
    skills: {
      csv: () => skillsCsv(skillsIn(desk, input)),
      json: () => asJson(skillsWithSessions(desk, input)),
    },
    cron: { csv: () => cronJobsCsv(jobRecords(desk, input)), json: () => asJson(jobRecords(desk, input)) },
  };
  const day = desk.now().toISOString().slice(0, 10);
  return {
    file_name: `reflex-desk-${input.of}-${day}.${input.format}`,
    text: writers[input.of][input.format](),
  };
}

export function exportCard(desk: Desk, skill: string, format: 'markdown' | 'json'): Exported {
  const row = skillRow(desk, skill, executableSkills(desk));
  const card = cardOf(row, versionRecords(desk, skill), skillRecord(desk, skill).failure_modes, desk.now());
  const stem = `${skill.replace(/[^\p{L}\d._-]/gu, '-')}-reliability`;
  return format === 'json'
    ? { file_name: `${stem}.json`, text: asJson(card) }
    : { file_name: `${stem}.md`, text: cardMarkdown(card) };
}
