import type { Actor } from '../../shared/actor.ts';
import { plainText, withoutBom } from '../../shared/line-endings.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { messageOf, type Reason, Refusal } from '../../shared/reason.ts';
import { skillFileFault } from '../hermes/skill-limits.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import { isMapping, type Mapping } from '../hermes/yaml.ts';
import { digest } from '../review/items.ts';
import { propose, skillNamed } from '../review/propose.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { snapshotText } from '../versions/snapshots.ts';

const MAX_CLAIMS = 20;

interface Evolved {
  baseline: string;
  evolved: string;
  metrics: string;
  skill?: string;
}

function readMetrics(text: string): Mapping {
  let metrics: unknown;
  try {
    // Python writes a score that it could not compute as a bare NaN.
    metrics = JSON.parse(withoutBom(text).replace(/(?<=": )(?:NaN|-?Infinity)(?=\s*[,}])/g, 'null'));
  } catch (error) {
    throw new Refusal('bad_import', `metrics.json is not JSON: ${messageOf(error)}`);
  }
  if (isMapping(metrics)) return metrics;
  throw new Refusal('bad_import', 'metrics.json must hold a JSON object.');
}

function claimsIn(metrics: Mapping): Reason {
  const claims = Object.entries(metrics).flatMap(([name, value]) => {
    const shown = typeof value === 'number' ? Number(value.toFixed(3)) : value;
    const plain = typeof shown === 'number' || typeof shown === 'boolean' || typeof shown === 'string';
    return plain && name !== 'skill_name' && name !== 'timestamp'
      ? [`${name.replaceAll('_', ' ')} ${shown}`.slice(0, 80)]
      : [];
  });
  return {
    code: 'claimed',
    detail: maskSecrets(
      `Its own claims, which the desk has not checked: ${claims.slice(0, MAX_CLAIMS).join(', ') || 'none'}.`,
    ),
  };
}

const plain = (text: string): string => plainText(text).trim();

/** The output of hermes-agent-self-evolution as a proposal. Its scores open no gate. */
export function importEvolved(
  desk: Desk,
  actor: Actor,
  { baseline, evolved, metrics: json, skill }: Evolved,
): Proposal {
  const metrics = readMetrics(json);
  const fault = /[\0\uFFFD]/.test(evolved) ? 'It is not UTF-8 text.' : skillFileFault(SKILL_FILE, evolved);
  if (fault) throw new Refusal('bad_import', `evolved_skill.md is not a skill. ${fault}`);
  const subject =
    skill ??
    parseSkill(baseline).name ??
    (typeof metrics.skill_name === 'string' ? metrics.skill_name : null);
  if (subject === null)
    throw new Refusal('bad_import', 'Neither baseline_skill.md nor metrics.json names the skill.');
  const { base } = skillNamed(desk, { subject });
  const current = snapshotText(desk, base, SKILL_FILE);
  if (current !== null && plain(current) === plain(evolved))
    throw new Refusal('no_change', `evolved_skill.md is what ${subject} already says.`);
  const notes = [claimsIn(metrics)];
  if (current !== null && plain(current) !== plain(baseline))
    notes.push({
      code: 'other_baseline',
      detail: `It was evolved from another text than ${subject} has now, so it may undo later edits.`,
    });
  return propose(desk, actor, {
    id: digest([subject, base, evolved]).slice(0, 8),
    kind: 'skill',
    subject,
    files: { [SKILL_FILE]: evolved },
    origin: 'import',
    summary: 'Imported from hermes-agent-self-evolution',
    evidence: { notes },
  });
}
