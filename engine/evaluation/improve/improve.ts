import type { Episode } from '../../../shared/episode.ts';
import { passesInWords, type Task } from '../../../shared/evaluation.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { FailureMode } from '../../../shared/record.ts';
import type { Subject } from '../../../shared/version.ts';
import { plural } from '../../../shared/words.ts';
import { storedRecord } from '../../confidence/summaries.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import { quotable } from '../../episodes/quotable.ts';
import { findModel } from '../../hermes/player.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { unchanged, withFiles } from '../../review/changes.ts';
import { addItem } from '../../review/items.ts';
import { protectedSections } from '../../review/protection.ts';
import { suiteHash } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { snapshotToEdit } from '../../versions/snapshots.ts';
import { COMPLETION_TOKENS, playCases, tokensPerRun } from '../evaluate.ts';
import { conclude } from '../evaluations.ts';
import { caseResult, evaluationFiguresOf } from '../figures.ts';
import type { TaskPlan, Work } from '../tasks.ts';
import { approvedCases, installedSkill, type SkillCase } from '../suites/approved.ts';
import { usesWith } from '../suites/draft.ts';
import { folderOf } from '../trials/folder.ts';
import { beats, frontOf, keptBack } from './front.ts';
import {
  allRuns,
  faultInRuns,
  MOST_PROPOSED,
  playText,
  publish,
  runRounds,
  type Search,
  type TriedVariant,
} from './search.ts';

const LATEST_OF_MODE = 100;
const SHOWN_EPISODES = 3;

function modeOf(desk: Desk, skill: string, id: string): FailureMode {
  const { modes } = storedRecord(desk, { kind: 'skill', name: skill }).detail;
  const mode = modes.find((each) => each.id === id);
  if (mode) return mode;
  const known = modes.map((each) => `${each.id} (${each.name})`).join(', ') || 'none';
  throw new Refusal('no_mode', `${skill} has no failure mode ${id}. It has: ${known}.`);
}

/** What the model may read of a skill's history. */
export function usesToShow(
  desk: Desk,
  skill: string,
  mode?: FailureMode,
): Pick<Search, 'focus' | 'failed' | 'succeeded'> {
  const latest =
    mode && [mode.episodes, mode.recovered_episodes].flatMap((ids) => ids.slice(-LATEST_OF_MODE));
  const ofMode = latest && quotable(desk, getEpisodes(desk, latest));
  return {
    // A mode's summary quotes its episodes.
    focus: ofMode?.length ? mode?.summary : mode?.name,
    failed: ofMode ?? usesWith(desk, skill, 'failure'),
    succeeded: usesWith(desk, skill, 'success'),
  };
}

/** Runs the current version on every case, and only then splits them, so that both parts get failures. */
async function begin(
  work: Work,
  skill: Subject,
  all: SkillCase[],
  repeat: number,
  mode?: FailureMode,
): Promise<Search> {
  const { desk } = work;
  const text = snapshotToEdit(desk, skill.snapshot, SKILL_FILE) ?? '';
  const tested = {
    skill: skill.name,
    proposal_id: null,
    hash: skill.snapshot ?? '',
    suite_hash: suiteHash(desk, [skill]),
  };
  const [runs = new Map()] = await playCases(
    work,
    all,
    [new Map([[skill.path, skill.snapshot]])],
    repeat,
    'Current version: ',
  );
  const baseline = conclude(
    work,
    tested,
    all.map((each) => caseResult(each, allRuns(runs, [each]), null)),
  );
  if (baseline.verdict === 'incomplete') throw new Refusal('outage', baseline.detail);
  const held = keptBack(all, (each) => evaluationFiguresOf(allRuns(runs, [each])).pass_rate !== 1);
  const cases = all.filter((each) => !held.includes(each));
  const unseen = (uses: Episode[]): Episode[] =>
    uses
      .filter(
        ({ id, request }) =>
          !held.some((each) => each.episode === id || each.request.trim() === request.trim()),
      )
      .slice(0, SHOWN_EPISODES);
  const { focus, failed, succeeded } = usesToShow(desk, skill.name, mode);
  const figures = evaluationFiguresOf(allRuns(runs, cases));
  return {
    work,
    skill,
    repeat,
    cases,
    held,
    bounds: { current: text, protectedHeadings: [...protectedSections(desk, skill.id).keys()] },
    focus,
    failed: unseen(failed),
    succeeded: unseen(succeeded),
    tried: [
      {
        summary: 'Current version',
        round: 0,
        diagnosis: '',
        figures,
        held_back: evaluationFiguresOf(allRuns(runs, held)),
        proposal_id: null,
        text,
        runs,
      },
    ],
    discarded: [],
    unjudged: 0,
  };
}

/** Proposes a version unless it does worse on the cases kept back. True if it then passes the gate. */
async function confirm(search: Search, variant: TriedVariant, suite_hash: string): Promise<boolean> {
  const {
    work,
    skill,
    cases,
    held,
    failed,
    discarded,
    tried: [current],
  } = search;
  const runs = new Map([...variant.runs, ...(await playText(search, variant.text, held, 'Confirming: '))]);
  variant.held_back = evaluationFiguresOf(allRuns(runs, held));
  const fault = faultInRuns(search, runs, held);
  if (fault) {
    discarded.push(`${variant.summary}: ${fault}`);
    return false;
  }
  if ((variant.held_back.pass_rate ?? -1) < (current.held_back?.pass_rate ?? 0)) {
    discarded.push(
      `${variant.summary}: It did not hold up on the cases kept back: ${passesInWords(variant.held_back)}.`,
    );
    return false;
  }
  // From the bytes that the search began with: if the skill has changed since, the inbox marks it stale.
  const item = addItem(work.desk, work.actor, {
    kind: 'skill',
    subject: skill.name,
    origin: 'improve',
    summary: variant.summary,
    changes: [withFiles(work.desk, unchanged(skill), { [SKILL_FILE]: variant.text })],
    evidence: {
      episodes: failed.map(({ id }) => id),
      notes: [{ code: 'diagnosis', detail: `The model's diagnosis: ${variant.diagnosis}` }],
    },
  });
  variant.proposal_id = item.id;
  const results = [...cases, ...held].map((each) =>
    caseResult(each, allRuns(current.runs, [each]), allRuns(runs, [each]), held.includes(each)),
  );
  return (
    conclude(work, { skill: skill.name, proposal_id: item.id, hash: item.hash, suite_hash }, results)
      .verdict === 'passed'
  );
}

function inWords({ tried, discarded, unjudged }: Search, passed: number): string {
  const proposed = tried.filter(({ proposal_id }) => proposal_id).length;
  if (proposed === 0)
    return `Nothing beat the current version: ${plural(tried.length - 1, 'edit')} tried${discarded.length > 0 ? `, ${discarded.length} set aside` : ''}.${unjudged > 0 ? ' The provider failed on part of the search, so try again.' : ''}`;
  const gate = proposed > passed ? `; ${proposed - passed} did not pass the gate` : ' and passed the gate';
  return `${plural(proposed, 'version')} beat the current one${gate}.`;
}

export function planImprovement(desk: Desk, task: Extract<Task, { kind: 'improve' }>): TaskPlan {
  const { repeat, rounds, edits } = task;
  const skill = installedSkill(desk, task.skill);
  const [cases, suite_hash] = [approvedCases(desk, skill), suiteHash(desk, [skill])];
  if (cases.length < 2)
    throw new Refusal(
      'small_suite',
      `Improve needs two cases or more, to keep one back from the search. ${skill.name} has one.`,
    );
  for (const each of cases) folderOf(desk, each);
  const mode = task.mode === undefined ? undefined : modeOf(desk, skill.name, task.mode);
  const held = keptBack(cases, () => true).length;
  const runs =
    repeat *
    (cases.length + rounds * edits * (cases.length - held) + Math.min(MOST_PROPOSED, rounds * edits) * held);
  const graded = cases.filter(({ expect }) => expect.rubric).length / cases.length;
  const { tokens, source } = tokensPerRun(desk, skill.name);
  return {
    kind: 'improve',
    subject: skill.name,
    proposal_id: null,
    estimate: {
      model: findModel(desk.home.path).model,
      runs,
      tokens: Math.round(runs * (tokens + graded * COMPLETION_TOKENS)) + rounds * 4 * COMPLETION_TOKENS,
      basis: `At most: ${plural(rounds, 'round')} of ${plural(edits, 'edit')} on ${plural(cases.length - held, 'case')}, with ${held} kept back, × ${plural(repeat, 'repeat')}. Tokens are from ${source}.`,
    },
    async run(work) {
      const search = await begin(work, skill, cases, repeat, mode);
      try {
        const finished = await runRounds(search, rounds, edits);
        const better = frontOf(search.tried).filter(({ figures }) => beats(figures, search.tried[0].figures));
        let passed = 0;
        for (const variant of better.slice(0, MOST_PROPOSED))
          if (await confirm(search, variant, suite_hash)) passed++;
        return inWords(search, passed) + (finished ? '' : ' The budget ended the search early.');
      } finally {
        publish(search);
      }
    },
  };
}
