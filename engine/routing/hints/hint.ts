import type { Hint } from '../../../shared/decision.ts';
import type { Episode } from '../../../shared/episode.ts';
import type { Reason } from '../../../shared/reason.ts';
import type { Switches } from '../../../shared/switches.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import { personOf } from '../../episodes/people.ts';
import { quotable } from '../../episodes/quotable.ts';
import { qualifiersIn } from '../../reflexes/match/lexicon.ts';
import type { Desk } from '../../store/desk.ts';
import type { Asked } from '../asked.ts';
import { belongsTo } from '../rules.ts';
import { tuningSettings } from '../switches.ts';
import { association, NEARLY_THE_SAME, hintScore } from './ranking.ts';
import { skillStatus } from './skill-status.ts';
import {
  type Similar,
  similarSolutions,
  skillsOfSession,
  skillsOfSolution,
  succeededTogether,
} from './solutions.ts';
import { hintText, type SkillNote } from './wording.ts';

const RANKED = 8;
const TRACES = 3;
/** For an episode that used no skill: neither a good record nor a bad one. */
const NO_RECORD = 0.5;

export interface Hinted {
  route: 'FAST' | 'HYBRID';
  hint: Hint;
  reason: Reason;
}

function ranked(desk: Desk, asked: Asked, person: string, { skills_off }: Switches): Similar[] {
  const now = desk.now();
  const loadedSkills = [
    ...asked.skills,
    ...(asked.session_id ? skillsOfSession(desk, asked.session_id) : []),
  ];
  const alike = similarSolutions(desk, person, asked.text)
    .map((solution) => ({ ...solution, skills: skillsOfSolution(desk, solution.episode_id) }))
    .filter(({ skills }) => !skills.some((skill) => skills_off.includes(skill)))
    .sort((a, b) => b.similarity - a.similarity || b.at.localeCompare(a.at));
  const scored = alike.slice(0, RANKED).map(({ skills, ...solution }) => {
    const scores = skills.map((skill) => skillStatus(desk, skill).score ?? NO_RECORD);
    const together =
      loadedSkills.length > 0
        ? skills.flatMap((skill) => succeededTogether(desk, person, skill, loadedSkills))
        : [];
    const confidence = scores.length > 0 ? Math.min(...scores) : NO_RECORD;
    return {
      ...solution,
      rank: hintScore({ ...solution, confidence, association: association(together, now) }, now),
    };
  });
  return scored.sort((a, b) => b.rank - a.rank);
}

/** Small words ("unless", "and then") that make a near-identical request another one. */
function turnsOf(text: string): string[] {
  return [...new Set(qualifiersIn(text.slice(0, 4000)).map(({ turn }) => turn))].sort();
}

const turnsAlike = (a: string, b: string): boolean => turnsOf(a).join() === turnsOf(b).join();

/** How a thing was done is no help to someone who asks that it not be. */
const negates = (text: string): boolean => turnsOf(text).includes('negation');

function notesOn(desk: Desk, { skills }: Episode): SkillNote[] {
  return skills.map(({ name }) => {
    const { record, modes } = skillStatus(desk, name);
    return { skill: name, record, known_failure_modes: modes };
  });
}

/** A hint from this person's own successes, if its switch is on and there is one to give. */
export function hintFor(desk: Desk, asked: Asked, switches: Switches): Hinted | null {
  const { person, text } = asked;
  if (!switches.routing || !(switches.fast || switches.hybrid) || person === null) return null;
  if (asked.skills.some((skill) => switches.skills_off.includes(skill))) return null;
  const solutions = ranked(desk, asked, person, switches);
  const likeness = new Map(solutions.map(({ episode_id, similarity }) => [episode_id, similarity]));
  // The person is checked again, since the index may be behind the operator's latest word on who is who.
  const own = quotable(desk, getEpisodes(desk, [...likeness.keys()]))
    .slice(0, TRACES)
    .filter(
      (episode) => belongsTo(personOf(desk, episode), person) && negates(episode.request) === negates(text),
    );
  const same = own.find(
    ({ id, request }) => (likeness.get(id) ?? 0) >= NEARLY_THE_SAME && turnsAlike(request, text),
  );
  const route = same && switches.fast ? 'FAST' : 'HYBRID';
  if (!own[0] || (route === 'HYBRID' && !switches.hybrid)) return null;

  const budget = tuningSettings.read(desk).hint_tokens;
  const written =
    same && route === 'FAST'
      ? hintText(route, [same], [], budget)
      : hintText(route, own, notesOn(desk, own[0]), budget);
  const best = written?.used[0];
  if (!written || !best) return null;
  const percent = Math.round((likeness.get(best.id) ?? 0) * 100);
  return {
    route,
    hint: { text: written.text, episodes: written.used.map(({ id }) => id), calls_before: best.api_calls },
    reason: {
      code: route === 'FAST' ? 'solved_before' : 'similar_solved',
      detail: `A request that is ${percent}% alike succeeded on ${best.at.slice(0, 10)}.`,
    },
  };
}
