import type { TurnBegan } from '../../shared/bridge.ts';
import type { TriedRequest } from '../../shared/contract/routing.ts';
import type { PromptInput } from '../../shared/episode.ts';
import type { Reason } from '../../shared/reason.ts';
import { personOf } from '../episodes/people.ts';
import type { JobPrompt } from '../hermes/cron-prompt.ts';
import { promptOfJob, readCronJobs } from '../hermes/cron.ts';
import { requestOf } from '../hermes/request.ts';
import { turnJobId, isAtTheMachine, speakerOf } from '../hermes/turn.ts';
import type { Desk } from '../store/desk.ts';

/** A request, and where it comes from. */
export interface Asked {
  text: string;
  /** Why the words are not the whole request, if they are not. */
  doubt?: Reason;
  platform: string;
  person: string | null;
  /** Left out where there is no folder to speak of, as in a chat; null where there is one, but it is unknown. */
  cwd?: string | null;
  cron_job: string | null;
  session_id?: string;
  /** The skills that were loaded along with the request. */
  skills: string[];
  /** What Hermes put before a cron job's prompt. Secrets are not masked. */
  inputs: PromptInput[];
}

const MORE_THAN_WORDS = {
  code: 'more_than_words',
  detail:
    'More came with the request than its words (an image, a file or a quote), and only the model can read that.',
};
const SKILL_SKIPPED = {
  code: 'skill_skipped',
  detail: "Hermes could not find one of the job's skills, and asks the model to say so.",
};
const UNKNOWN_SHAPE = {
  code: 'unknown_shape',
  detail: 'The request comes in a form that the desk does not know, so it is left to the model.',
};
const UNKNOWN_HERMES = {
  code: 'unknown_hermes',
  detail: "With this release of Hermes, the plugin cannot tell a person's request from Hermes's own review.",
};

function read(
  message: string | null,
  jobPrompt: JobPrompt,
): Pick<Asked, 'text' | 'doubt' | 'skills' | 'inputs'> & { isRequest: boolean } {
  if (message === null) return { text: '', skills: [], inputs: [], doubt: MORE_THAN_WORDS, isRequest: true };
  const { text, skills, exact, from, inputs, notices, unknown } = requestOf(message, jobPrompt);
  const skipped = notices.includes('skill_skipped') ? SKILL_SKIPPED : undefined;
  const doubt = unknown ? UNKNOWN_SHAPE : exact ? skipped : MORE_THAN_WORDS;
  return { text, skills: skills.map(({ name }) => name), inputs, doubt, isRequest: from !== 'hermes' };
}

/** A job with no `workdir` runs wherever Hermes does, and so is tied to no folder. */
function workdirOf(desk: Desk, job: string | null): string | undefined {
  return (job && readCronJobs(desk.home.path, job).jobs[0]?.workdir) || undefined;
}

/** Null when nobody asked: a background review, a sub-agent's goal, one of Hermes's notices. */
export function askedInTurn(desk: Desk, turn: TurnBegan): Asked | null {
  const cron_job = turnJobId(turn);
  const { isRequest, ...words } = read(turn.message, promptOfJob(desk.home.path, cron_job));
  if (!isRequest || turn.review || turn.platform === 'subagent') return null;
  const { platform, session_id } = turn;
  const doubt = turn.review === null ? UNKNOWN_HERMES : words.doubt;
  return {
    ...words,
    doubt,
    platform,
    session_id,
    cron_job,
    person: personOf(desk, speakerOf(turn)),
    cwd: isAtTheMachine(platform) ? turn.cwd : workdirOf(desk, cron_job),
  };
}

/** A request that the operator tries out. Naming a user on a platform that has none still means someone else. */
export function askedInTrial(desk: Desk, { text, user, cwd, cron_job = null, ...rest }: TriedRequest): Asked {
  const platform = rest.platform || (cron_job ? 'cron' : 'cli');
  const sender = String(user ?? '') || null;
  const isOwner = sender === 'owner';
  const isStranger = sender !== null && isAtTheMachine(platform);
  const person = isOwner
    ? sender
    : isStranger
      ? `${platform}:${sender}`
      : personOf(desk, { platform, sender, shared_chat: false });
  const hasFolder = cwd != null && (cron_job === null || workdirOf(desk, cron_job) !== undefined);
  const words = read(text, promptOfJob(desk.home.path, cron_job));
  return { ...words, platform, person, cwd: hasFolder ? cwd : undefined, cron_job };
}
