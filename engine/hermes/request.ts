import type { RunNotice, PromptInput } from '../../shared/episode.ts';
import { cronPrompt, type JobPrompt } from './cron-prompt.ts';
import {
  besideSummary,
  isBackgroundReview,
  isNotice,
  opensWithUnknownWrapper,
  saysSkillWasSkipped,
  withoutLeadingWrappers,
  withoutWrappers,
} from './notices.ts';
import { invocationOf, type LoadedSkill } from './skill-markers.ts';

export interface HermesRequest {
  /** `hermes` for a notice, a summary or a review prompt: nobody asked for anything. */
  from: 'person' | 'cron' | 'hermes';
  /** The person's own words or the cron job's prompt. Secrets are not masked. */
  text: string;
  skills: LoadedSkill[];
  /** False when more came with the words: an image, a file, a quote. */
  exact: boolean;
  inputs: PromptInput[];
  notices: RunNotice[];
  /** What in the message the desk does not know, so that `text` may be more than the request. */
  unknown: string | null;
}

const CRON_NOTICE = /^\[(?:IMPORTANT|SYSTEM): You are running as a scheduled cron job\.[\s\S]*?\](?:\n\n|$)/;

/** What a `user` message asks for, without what Hermes wrapped around it. */
export function requestOf(userMessage: string, jobPrompt?: JobPrompt): HermesRequest {
  const outer = withoutLeadingWrappers(besideSummary(userMessage) ?? userMessage);
  const invocation = invocationOf(outer.text);
  const skills = invocation?.skills ?? [];
  const rest = invocation?.rest ?? outer.text;
  const notice = CRON_NOTICE.exec(rest);
  if (notice) {
    const { text, inputs, unknownSection } = cronPrompt(rest.slice(notice[0].length), jobPrompt);
    return {
      from: 'cron',
      text,
      inputs,
      unknown: unknownSection ? "a section of a cron job's message" : null,
      skills: skills.map((skill) => ({ ...skill, via: 'cron' })),
      exact: true,
      notices: saysSkillWasSkipped(outer.text) ? ['skill_skipped'] : [],
    };
  }
  const { text, attached, spoken } = withoutWrappers(rest);
  const exact = !outer.attached && !attached;
  const onlyWrappers = text === '' && exact && userMessage.trim() !== '';
  if (!invocation && (onlyWrappers || isNotice(text) || isBackgroundReview(text)))
    return { from: 'hermes', text: '', skills: [], exact: false, inputs: [], notices: [], unknown: null };
  return {
    from: 'person',
    text: [...outer.spoken, ...spoken, text].filter(Boolean).join('\n\n'),
    skills,
    exact,
    inputs: [],
    notices: [],
    unknown: opensWithUnknownWrapper(text) ? 'a wrapper around a request' : null,
  };
}
