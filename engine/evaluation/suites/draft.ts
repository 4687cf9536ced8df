import { isMap, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type { SuiteFile } from '../../../shared/contract/evaluation.ts';
import type { Episode } from '../../../shared/episode.ts';
import { Refusal } from '../../../shared/reason.ts';
import { type Case, FIRST_SUITE } from '../../../shared/suite.ts';
import type { Subject } from '../../../shared/version.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import { quotable } from '../../episodes/quotable.ts';
import { listEpisodes } from '../../outcomes/listing.ts';
import { outcomeOf } from '../../outcomes/outcomes.ts';
import { requireEpisode } from '../../outcomes/verdicts.ts';
import { isFolder } from '../../reflexes/folder.ts';
import { likenessTo, distinctWords } from '../../review/checks/likeness.ts';
import { approvedSuites } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { isOffLimits } from '../trials/folder.ts';
import { caseFrom, lookAlikeFrom } from './from-episode.ts';
import { requireSuite } from './parse.ts';

const EMPTY =
  '# Drafted from history. Check that each case expects what should happen.\n# A call with no recorded result runs in a sandbox: add "folder: PATH" to let it see your files.\nformat: 1\ncases: []\n';
const STARTER: Case = {
  name: 'a first case',
  request: 'What you would ask Hermes',
  expect: { skill_loaded: true, max_errors: 0 },
};
const [EACH_KIND, LOOK_ALIKES, SEARCHED] = [3, 2, 500];
const LEAST_LIKENESS = 0.2;

const keyOf = ({ request }: { request: string }): string => request.trim().toLowerCase();

function oneEach<Row extends { request: string }>(rows: Row[]): Row[] {
  const keys = rows.map(keyOf);
  return rows.filter((row, at) => keys[at] !== '' && keys.indexOf(keyOf(row)) === at);
}

/** Newest first. A turn that only carries on earlier work makes no sense alone. */
export function usesWith(desk: Desk, skill: string, outcome: 'success' | 'failure'): Episode[] {
  const ids = listEpisodes(desk, { skill, outcome }, 60).episodes.map(({ id }) => id);
  return quotable(desk, getEpisodes(desk, ids))
    .filter((episode) => episode.skills.some(({ name, via }) => name === skill && via !== 'carried'))
    .sort((a, b) => b.at.localeCompare(a.at));
}

function caseOf(desk: Desk, skill: string, episode: Episode, successes: Episode[]): Case {
  const folder =
    episode.cwd && isFolder(episode.cwd) && !isOffLimits(desk, episode.cwd) ? episode.cwd : undefined;
  const success = successes.find((other) => keyOf(other) === keyOf(episode));
  return caseFrom({ episode, skill, folder, success, outcome: outcomeOf(desk, episode.id) });
}

function lookAlikes(desk: Desk, skill: string, own: Episode[]): Episode[] {
  const others = oneEach(listEpisodes(desk, { outcome: 'success' }, SEARCHED).episodes).filter(
    (row) => !row.skills.includes(skill) && !own.some((episode) => keyOf(episode) === keyOf(row)),
  );
  const likeness = likenessTo(others.map(({ request }) => distinctWords(request)));
  const scores = [skill, ...own.map(({ request }) => request)].map((text) => likeness(distinctWords(text)));
  const ranked = others
    .map(({ id }, at) => ({ id, score: Math.max(...scores.map((each) => each[at] ?? 0)) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  // A later turn with no skill of its own may lean on what was said before it.
  return quotable(
    desk,
    getEpisodes(
      desk,
      ranked.slice(0, 20).map(({ id }) => id),
    ),
  )
    .filter(({ position, skills }) => position === 0 || skills.some(({ via }) => via !== 'carried'))
    .slice(0, LOOK_ALIKES);
}

function suggestedCases(desk: Desk, skill: string, successes: Episode[]): Case[] {
  const failures = oneEach(usesWith(desk, skill, 'failure')).slice(0, EACH_KIND);
  const own = oneEach([...failures, ...successes]).slice(0, failures.length + EACH_KIND);
  const cases = own.map((episode) => caseOf(desk, skill, episode, successes));
  return [...(cases.length > 0 ? cases : [STARTER]), ...lookAlikes(desk, skill, own).map(lookAlikeFrom)];
}

/** Keeps the operator's comments and layout. */
function withCases(text: string, path: string, cases: Case[]): string {
  const known = requireSuite(text, path).cases;
  const names = new Set(known.map(({ name }) => name));
  const document = parseDocument(text);
  const list = document.get('cases');
  if (!isSeq(list)) throw new Refusal('bad_suite', `${path}: write "cases" as a list to add to it.`);
  list.flow = false;
  for (const each of cases.filter(
    ({ episode }) => !episode || !known.some((other) => other.episode === episode),
  )) {
    let name = each.name;
    for (let copy = 2; names.has(name); copy++) name = `${each.name} (${copy})`;
    names.add(name);
    const node = document.createNode({ ...each, name }, { aliasDuplicateObjects: false });
    // Three lines a recording, so that they do not bury the assertions.
    visit(node, {
      Pair(_key, { key, value }) {
        if (isScalar(key) && (key.value === 'args' || key.value === 'result') && isMap(value))
          value.flow = true;
      },
    });
    list.add(node);
  }
  return document.toString({ lineWidth: 0 });
}

/** For a skill with no history. */
export function starterSuite(): string {
  return withCases(EMPTY.slice(EMPTY.indexOf('\n') + 1), FIRST_SUITE, [STARTER]);
}

/** The skill's suite with one episode added or, with none named, the cases that its history suggests. */
export function draftSuite(
  desk: Desk,
  skill: Subject,
  episodeId?: string,
): SuiteFile & { before: string | null } {
  const [file = { path: FIRST_SUITE, text: '', base: null, unreviewed: null }] = approvedSuites(desk, skill);
  const successes = usesWith(desk, skill.name, 'success');
  const episode = episodeId === undefined ? undefined : requireEpisode(desk, episodeId);
  if (episode && keyOf(episode) === '')
    throw new Refusal('no_request', 'This episode has no request to play.');
  if (episode && quotable(desk, [episode]).length === 0)
    throw new Refusal(
      'session_gone',
      'Its session is gone from Hermes, so it is not shown to a model again.',
    );
  const forOthers = episode?.skills.length && !episode.skills.some(({ name }) => name === skill.name);
  const cases = episode
    ? [forOthers ? lookAlikeFrom(episode) : caseOf(desk, skill.name, episode, successes)]
    : suggestedCases(desk, skill.name, successes);
  return { ...file, before: file.text || null, text: withCases(file.text || EMPTY, file.path, cases) };
}
