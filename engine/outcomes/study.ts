import type { Episode } from '../../shared/episode.ts';
import { incidentsOf } from './incident.ts';
import { type Examination, examine } from './judge.ts';
import { stepFailure } from './step-failure.ts';

/** All that an episode's outcome needs of its text. */
export interface Study extends Examination {
  /** How many steps failed, recovered from or not. */
  errors: number;
  /** Null where there is no skill or cron job to count them against. */
  incidents: ReturnType<typeof incidentsOf> | null;
}

/** Gives the study of the episode that has this revision, if one was made as it was read. */
export type Studied = (revision: number) => Study | undefined;

export function study(episode: Episode, following: Episode[]): Study {
  const { strengths, footing, evidence } = examine(episode, following);
  const counts = episode.skills.length > 0 || episode.cron_job !== null;
  const errors = episode.steps.filter(stepFailure).length;
  return { strengths, footing, evidence, errors, incidents: counts ? incidentsOf(episode, evidence) : null };
}

/** A person's turn is judged by the next one too, which may not have been read yet. */
export function studyAlone(episode: Episode): Study | undefined {
  return episode.kind === 'turn' ? undefined : study(episode, []);
}
