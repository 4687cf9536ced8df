import { THE_DESK } from '../../shared/actor.ts';
import { links } from '../../shared/links.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import type { VersionRecord } from '../../shared/record.ts';
import type { Subject, Version } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { skillRecord, versionRecords } from '../confidence/records.ts';
import { raiseAlert, replaceAlerts } from '../store/alerts.ts';
import { type Follower, followToTheEnd, readCursor, rewind, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf } from '../versions/history.ts';
import { rollback } from '../versions/rollback.ts';
import { skillsCalled } from '../versions/subjects.ts';
import { unchanged } from './changes.ts';
import { FEWEST_FAILURES, isClearlyWorse, judged } from './clearly-worse.ts';
import { guardSettings } from './guard.ts';
import { addItem, digest, findItem, waitingItems, withdrawItem } from './items.ts';
import { weakenedSections } from './protection.ts';
import { earlierTexts, proposeRecovered, RECOVERED } from './recovered.ts';
import { overtaken } from './staleness.ts';

const POLICY = 'regressions:policy';
const REGRESSION = 'regression';
const SUGGESTED = 'desk';

interface Regression {
  /** Its proposal's: one for each version that is found worse. */
  id: string;
  skill: Subject;
  before: VersionRecord;
  detail: string;
}

function regressionOf(desk: Desk, skill: Subject, minimumUses: number): Regression | undefined {
  const history = historyOf(desk, skill);
  // Going back was a decision, and a monitor that overruled it could go to and fro for ever.
  if (['rollback', RECOVERED].includes(history.at(-1)?.origin ?? '')) return undefined;
  if (skillRecord(desk, skill.name).failure_count < FEWEST_FAILURES) return undefined;
  const records = versionRecords(desk, skill.name);
  const current = records.find((record) => record.current);
  const differs = ({ version }: VersionRecord): boolean =>
    history.find((one) => one.version === version)?.snapshot !== skill.snapshot;
  const before =
    current &&
    records.slice(0, records.indexOf(current)).findLast((record) => judged(record) > 0 && differs(record));
  if (!current || !before || !isClearlyWorse(current, before, minimumUses)) return undefined;
  const detail = `The current version failed ${current.failure_count} of ${plural(judged(current), 'use')}; the one before failed ${before.failure_count} of ${judged(before)}.`;
  return { id: digest(['regression', skill.id, skill.version]).slice(0, 8), skill, before, detail };
}

function alertOnSuggestions(desk: Desk): void {
  const alerts = waitingItems(desk).flatMap(({ id, subject, created_at: at, evidence }) =>
    evidence.notes
      .filter(({ code }) => code === REGRESSION)
      .map(({ detail }) => ({
        id: `rollback_suggested:${id}`,
        alert_type: 'rollback_suggested',
        subject,
        at,
        message: `The way back to an earlier ${subject} waits in the inbox. ${detail}`,
        link: links.proposal(id),
      })),
  );
  replaceAlerts(desk, 'rollback_suggested', alerts);
}

function goBack(desk: Desk, regression: Regression, to: Version, guarded: boolean): void {
  const { id, skill, detail } = regression;
  const change = { ...unchanged(skill), next: to.snapshot };
  const known = findItem(desk, id);
  // The operator's decisions stand: a rejected or edited suggestion, and a section that has been protected since.
  if (
    guarded &&
    (!known || (known.state === 'pending' && !known.edited)) &&
    weakenedSections(desk, change).length === 0
  ) {
    const { notes } = rollback(desk, THE_DESK, skill, {
      to: to.version,
      expect: skill.version,
      reason: detail,
    });
    const message = [`${skill.name} was rolled back to version ${to.version}.`, detail, ...notes].join(' ');
    raiseAlert(desk, {
      id: `rolled_back:${id}`,
      alert_type: 'rolled_back',
      subject: skill.name,
      message,
      at: desk.now().toISOString(),
      link: links.history(skill.id),
    });
  } else if (!known) {
    const evidence = { episodes: [], notes: [{ code: REGRESSION, detail }] };
    addItem(desk, THE_DESK, {
      id,
      kind: 'skill',
      form: 'rollback',
      subject: skill.name,
      origin: SUGGESTED,
      summary: `Roll back to version ${to.version}`,
      changes: [change],
      evidence,
    });
  }
}

function respond(desk: Desk, regression: Regression, guarded: boolean): void {
  const { id, skill, before, detail } = regression;
  const kept = historyOf(desk, skill).find(({ version }) => version === before.version);
  if (kept) return goBack(desk, regression, kept, guarded);
  // Text that only a transcript holds is never written without a look, guard or no guard.
  const seen = earlierTexts(desk, unchanged(skill)).find(
    ({ hash, exact }) => exact && hash === before.text_hash,
  );
  if (seen)
    proposeRecovered(desk, THE_DESK, unchanged(skill), seen, { id, notes: [{ code: REGRESSION, detail }] });
}

/** A skill is looked at again when it has a new outcome or a new version. */
const CHANGED_SKILLS = {
  outcomes: `SELECT DISTINCT skill FROM outcomes CROSS JOIN episode_skills USING (episode_id)
    WHERE revision > @after AND revision <= @through ORDER BY skill`,
  versions: `SELECT DISTINCT name FROM versions CROSS JOIN subjects ON subjects.id = subject_id
    WHERE seq > @after AND seq <= @through ORDER BY name`,
};

/** Hands `look` each skill that has changed. If it says of one that it could not finish, they all come again. */
function skillFollowers(look: (skill: Subject) => boolean): Follower[] {
  return (['outcomes', 'versions'] as const).map((table) => ({
    cursor: `regressions:${table}`,
    table,
    writesDesk: true,
    take(desk, revisions) {
      const names = desk.store.sql<string>(CHANGED_SKILLS[table]).pluck().all(revisions);
      // Transcripts cannot tell two skills of one name apart.
      const skills = names
        .map((name) => skillsCalled(desk, name).filter((skill) => skill.name === name))
        .flatMap((found) => (found.length === 1 ? found : []));
      return skills.map(look).includes(false) ? 'retry' : undefined;
    },
  }));
}

/** A suggestion is about one version, and goes when that version does. */
function withdrawOvertaken(desk: Desk): void {
  for (const item of waitingItems(desk)) {
    if (
      item.form === 'rollback' &&
      item.origin === SUGGESTED &&
      !item.edited &&
      overtaken(desk, item).length > 0
    )
      withdrawItem(desk, THE_DESK, item, 'The version that it would roll back has gone.');
  }
}

/** Rolls back a version whose record is clearly worse than the one before; without the guard, proposes to. */
export function watchForRegressions(desk: Desk, onlyHistory = false): Problem[] {
  const { on, roll_back, roll_back_after_uses } = guardSettings.read(desk);
  const problems = new Map<string, Problem>();
  let found = false;
  const followers = skillFollowers((skill) => {
    try {
      const regression = regressionOf(desk, skill, roll_back_after_uses);
      found ||= regression !== undefined;
      if (regression) respond(desk, regression, on);
      return true;
    } catch (error) {
      const message = `A worse version could not be rolled back: ${messageOf(error)}`;
      problems.set(skill.id, { file: skill.path, message });
      return false;
    }
  });
  const policy = digest([on, roll_back, roll_back_after_uses]);
  if (readCursor(desk, POLICY) !== policy) for (const follower of followers) rewind(desk, follower);
  writeCursor(desk, POLICY, policy);
  if (roll_back) followToTheEnd(desk, followers);
  if (!onlyHistory || found) {
    withdrawOvertaken(desk);
    alertOnSuggestions(desk);
  }
  return [...problems.values()];
}
