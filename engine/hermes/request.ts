import {
  besideSummary,
  isBackgroundReview,
  isNotice,
  spokenWords,
  withoutLeadingWrappers,
  withoutWrappers,
} from './notices.ts';
import { invocationOf, type LoadedSkill } from './skill-markers.ts';

export interface Request {
  /** `hermes` for a notice, a summary or a review prompt: nobody asked for anything. */
  from: 'person' | 'cron' | 'hermes';
  /** The person's own words or the cron job's prompt. Secrets are not masked. */
  text: string;
  skills: LoadedSkill[];
  /** False when more came with the words: an image, a file, a quote, a script's output. */
  exact: boolean;
}

const CRON_NOTICE = /^\[(?:IMPORTANT|SYSTEM): You are running as a scheduled cron job\.[\s\S]*?\](?:\n\n|$)/;
const CRON_DATA = /^## (?:Script Output|Script Error|Output from job '[^'\n]*')\n[^\n]*\n\n```\n/;
const CRON_DATA_END = '\n```\n\n';
const CRON_NO_DATA = '[Script ran successfully but produced no output.]';

/** Where a block of data ends. It is fenced without escaping, so fences inside it are paired off. */
function endOfData(text: string, start: number): number {
  let inner = false;
  for (const fence of text.slice(start).matchAll(/(?<=^|\n)```([^\n]*)(?=\n|$)/g)) {
    const end = start + fence.index + fence[0].length;
    if (!inner && !fence[1] && (end === text.length || text.startsWith('\n\n', end))) return end;
    inner = !inner;
  }
  const first = text.indexOf(CRON_DATA_END, start);
  return first < 0 ? text.length : first + CRON_DATA_END.length;
}

function cronPrompt(afterNotice: string): Pick<Request, 'text' | 'exact'> {
  let text = afterNotice.startsWith(CRON_NO_DATA)
    ? afterNotice.slice(CRON_NO_DATA.length).trim()
    : afterNotice;
  let exact = true;
  for (let block = CRON_DATA.exec(text); block; block = CRON_DATA.exec(text)) {
    text = text.slice(endOfData(text, block[0].length)).trimStart();
    exact = false;
  }
  return { text: text.trim(), exact };
}

/** What a `user` message asks for, without what Hermes wrapped around it. */
export function requestOf(userMessage: string): Request {
  const outer = withoutLeadingWrappers(besideSummary(userMessage) ?? userMessage);
  const invocation = invocationOf(outer.text);
  const skills = invocation?.skills ?? [];
  const rest = invocation?.rest ?? outer.text;
  const notice = CRON_NOTICE.exec(rest);
  if (notice) {
    const prompt = cronPrompt(rest.slice(notice[0].length));
    return { from: 'cron', ...prompt, skills: skills.map((skill) => ({ ...skill, via: 'cron' })) };
  }
  const { text, attached } = withoutWrappers(rest);
  const exact = !outer.attached && !attached;
  const onlyWrappers = text === '' && exact && userMessage.trim() !== '';
  if (!invocation && (onlyWrappers || isNotice(text) || isBackgroundReview(text)))
    return { from: 'hermes', text: '', skills: [], exact: false };
  return { from: 'person', text: text || spokenWords(userMessage), skills, exact };
}
