import type { HandDraft } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { personOf } from '../../../episodes/people.ts';
import { outcomeOf } from '../../../outcomes/outcomes.ts';
import type { Desk } from '../../../store/desk.ts';
import { timeZoneOf } from '../../verify/backtest/history.ts';
import { draftFromOne } from '../compiling/from-one.ts';
import { namesForWork } from '../compiling/names.ts';
import { printReflex } from '../../program/file/print.ts';
import { isBrokenRun } from './broken.ts';
import { listCandidates } from './candidates.ts';
import { unusedName } from './identity.ts';
import { firstSkillText } from './first-skill-text.ts';

function unfitness(desk: Desk, episode: Episode): string | null {
  if (episode.by_reflex) return 'A reflex served this episode already.';
  if (episode.kind === 'subagent')
    return 'This request came from another agent, not from a person or a cron job.';
  if (episode.shared_chat) return 'This episode is from a shared chat, where reflexes never fire.';
  if (episode.undone) return 'This episode was undone.';
  if (episode.ending === 'running' || episode.ending === 'interrupted') return 'This episode did not finish.';
  if (episode.unknown_shape !== null)
    return `Hermes recorded something in this episode that the desk does not know (${episode.unknown_shape}).`;
  if (episode.inputs.some(({ name }) => name === 'steer'))
    return 'The agent was told more in mid-turn, so the request alone does not explain its work.';
  if (episode.kind === 'cron' && !episode.request_exact)
    return 'This job’s prompt holds a secret, or is too long to keep.';
  if (episode.inputs.length > 0)
    return 'This job is given data with its prompt, such as a script’s output, and one run cannot show what is routine in that. It is mined once it has run a few times.';
  if (isBrokenRun(episode)) return 'This episode broke off, or Hermes reported trouble in it.';
  if (outcomeOf(desk, episode.id)?.outcome === 'failure')
    return 'This episode failed. If that is wrong, mark it as a success first.';
  return null;
}

/** "Make this a reflex". `constants` are suggested values that the operator wants kept as they are. */
export function draftFromEpisode(desk: Desk, episodeId: string, constants: string[] = []): HandDraft {
  const [episode] = getEpisodes(desk, [episodeId]);
  if (!episode) throw new Refusal('no_episode', `There is no episode ${episodeId}.`);
  const unfit = unfitness(desk, episode);
  if (unfit) throw new Refusal('unfit_episode', unfit);
  const person = personOf(desk, episode);
  if (person === null)
    throw new Refusal(
      'unknown_sender',
      'The desk does not know whose request this is. Say so under Settings, People.',
    );
  const { file, skill, suggestions, notes } = draftFromOne(
    episode,
    { person, timeZone: timeZoneOf(desk), manualOf: (name) => firstSkillText(desk, name) },
    constants,
  );
  const name = unusedName(desk, namesForWork(file, skill));
  const twin = listCandidates(desk).find(({ episodes }) => episodes.some(({ id }) => id === episodeId));
  if (twin)
    notes.unshift(
      `The candidate ${twin.name} already covers this episode. Approve only one: a request that two reflexes fit fires neither.`,
    );
  return { name, skill, yaml: printReflex({ ...file, name }), suggestions, notes };
}
