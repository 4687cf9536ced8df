import { groupBy } from '../../shared/group-by.ts';
import type { Confidence } from '../../shared/confidence.ts';
import type { FailureMode, SkillRow, VersionRecord } from '../../shared/record.ts';
import { percent } from '../../shared/words.ts';

/**
 * A skill's record, fit to share. Each field is named here, so that nothing from a transcript
 * (an error's text, a tool's name, a session id) can come along by accident.
 */
export function cardOf(skill: SkillRow, versions: VersionRecord[], modes: FailureMode[], now: Date) {
  const failed = groupBy(
    modes.filter((mode) => mode.count > 0),
    (mode) => `${mode.name}\n${mode.fault}`,
  );
  return {
    skill: skill.name,
    as_of: now.toISOString().slice(0, 10),
    tier: skill.tier,
    confidence: versions.find((version) => version.current)?.confidence ?? null,
    success_count: skill.success_count,
    confirmed_count: skill.confirmed_count,
    failure_count: skill.failure_count,
    unknown_count: skill.unknown_count,
    avg_api_calls: skill.avg_api_calls,
    avg_tool_calls: skill.avg_tool_calls,
    versions: versions.map(({ label, since, current, success_count, failure_count, confidence }) => ({
      label,
      since: since.slice(0, 10),
      current,
      success_count,
      failure_count,
      confidence,
    })),
    failure_modes: [...failed.values()].map((alike) => ({
      name: alike[0]?.name,
      fault: alike[0]?.fault,
      count: alike.reduce((sum, mode) => sum + mode.count, 0),
    })),
  };
}

function shown(confidence: Confidence | null): string {
  if (!confidence) return 'no judged use';
  return `${percent(confidence.score)} (${percent(confidence.low)} to ${percent(confidence.high)})`;
}

function table(head: string[], rows: (string | number | undefined)[][]): string[] {
  if (rows.length === 0) return [];
  return [...[head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`), ''];
}

export function cardMarkdown(card: ReturnType<typeof cardOf>): string {
  const name = card.skill.replace(/\p{Cc}/gu, ' ').replace(/[\\`*_[\]<>!|&#]/g, '\\$&');
  return [
    `# Reliability of ${name}`,
    '',
    `- Confidence that the next use succeeds: **${shown(card.confidence)}**`,
    `- Tier: ${card.tier}`,
    `- Uses: ${card.success_count} succeeded (${card.confirmed_count} confirmed), ${card.failure_count} failed, ${card.unknown_count} unknown`,
    ...(card.avg_api_calls === null
      ? []
      : [
          `- Per use: ${card.avg_api_calls.toFixed(1)} model calls, ${card.avg_tool_calls?.toFixed(1)} tool calls`,
        ]),
    '',
    ...table(
      ['Version', 'Since', 'Succeeded', 'Failed', 'Confidence'],
      card.versions.map((v) => [
        v.current ? `${v.label} (current)` : v.label,
        v.since,
        v.success_count,
        v.failure_count,
        shown(v.confidence),
      ]),
    ),
    ...table(
      ['Failure mode', 'Times', 'Likely fault'],
      card.failure_modes.map((mode) => [mode.name, mode.count, mode.fault]),
    ),
    `Measured by Reflex Desk on one Hermes home, as of ${card.as_of}. Ranges are 80% intervals.`,
    '',
  ].join('\n');
}
