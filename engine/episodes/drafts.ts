import type { Episode, SkillLoad } from '../../shared/episode.ts';
import type { LoadedSkill } from '../hermes/skill-markers.ts';
import type { Transcript } from '../hermes/transcript.ts';
import { isReflexStep, type Turn } from '../hermes/turns.ts';
import { maskSecrets } from '../text/secrets.ts';
import { skillsByTurn } from './carried.ts';
import { CRON_LIMITS, keptInput, keptStep, keptText, TEXT_LIMITS } from './kept-text.ts';
import type { PluginNotes } from './plugin-notes.ts';
import { type SeenText, seenText } from './skill-texts.ts';
import { countedTokens, usageByTurn } from './usage.ts';

/** An episode as a transcript shows it, before it is matched with those already kept. */
export type EpisodeDraft = Omit<Episode, 'id' | 'position'>;

export interface Drafted {
  draft: EpisodeDraft;
  texts: SeenText[];
}

/** Many sessions never end, so a turn that has been silent this long is taken to have stopped. */
export const ABANDONED_SECONDS = 30 * 60;
/** `/retry` leaves no mark but the same words again, soon after. */
const RETRY_SECONDS = 10 * 60;

function isRetried(turn: Turn, next: Turn | undefined): boolean {
  const { text } = turn.request;
  return text !== '' && next?.request.text === text && next.at - turn.lastAt < RETRY_SECONDS;
}

function withPreloads(turns: Turn[], preloads: string[]): Turn[] {
  const skills = preloads.map((name): LoadedSkill => ({ name, via: 'preload', text: null, dir: null }));
  return turns.map((turn, i) =>
    i === 0 && skills.length > 0 ? { ...turn, skills: [...skills, ...turn.skills] } : turn,
  );
}

/** Each skill once, by the way it was first loaded. */
function loadsOf(skills: LoadedSkill[], sessionId: string): { loads: SkillLoad[]; texts: SeenText[] } {
  const loads = new Map<string, SkillLoad>();
  const texts: SeenText[] = [];
  for (const { name: typed, via, text, dir } of skills) {
    const name = maskSecrets(typed);
    const seen = text === null ? null : seenText(name, text, dir, sessionId);
    if (seen && via !== 'carried') texts.push(seen);
    const first = loads.get(name);
    loads.set(name, { name, via: first?.via ?? via, text_hash: first?.text_hash ?? seen?.hash ?? null });
  }
  return { loads: [...loads.values()], texts };
}

function modelOf({ model, models }: Transcript, turn: Turn): string | null {
  if (models.length < 2) return model;
  return (models.findLast((span) => span.first_seen <= turn.lastAt + 1) ?? models[0])?.model ?? model;
}

/** In a shared chat the gateway puts the speaker's name before each message. */
function wordsOf({ sharedChat }: Transcript, { request }: Turn): string {
  return sharedChat ? request.text.replace(/^\[[^\]\n]{1,80}\] /, '') : request.text;
}

export function draftsOf(transcript: Transcript, notes: PluginNotes, now: Date): Drafted[] {
  const { turns, earlierTurns, timed } = transcript;
  const limits = transcript.kind === 'cron' ? CRON_LIMITS : TEXT_LIMITS;
  const skills = skillsByTurn([...earlierTurns, ...withPreloads(turns, notes.preloads)]).slice(
    earlierTurns.length,
  );
  const counted = countedTokens(transcript, notes.tokens);
  return usageByTurn(transcript, notes.tokens).flatMap((usage, i) => {
    const [turn, next] = [turns[i], turns[i + 1]];
    if (!turn) return [];
    const { loads, texts } = loadsOf(skills[i] ?? [], transcript.id);
    const model = modelOf(transcript, turn);
    const words = wordsOf(transcript, turn);
    const request = keptText(words, TEXT_LIMITS.request);
    const over = next || transcript.ended || turn.undone || turn.notices.includes('turn_failed');
    const live = !over && now.getTime() / 1000 - turn.lastAt < ABANDONED_SECONDS;
    // A reflex with no steps leaves no mark in a transcript. The plugin notes no tokens only where no model was called.
    const withNoModel = counted[i] === 0;
    const draft: EpisodeDraft = {
      session_id: transcript.id,
      message_id: turn.messageId,
      kind: transcript.kind,
      at: new Date(turn.at * 1000).toISOString(),
      duration_ms: timed && turn.seconds > 0 ? Math.round(turn.seconds * 1000) : null,
      platform: transcript.platform,
      sender: transcript.sender,
      shared_chat: transcript.sharedChat,
      cron_job: transcript.cronJob,
      cwd: transcript.cwd && maskSecrets(transcript.cwd),
      model: model && maskSecrets(model),
      request,
      request_exact: turn.request.exact && turn.unknown === null && request === words,
      inputs: turn.inputs.map(keptInput),
      notices: turn.notices,
      unknown_shape: turn.unknown,
      skills: loads,
      steps: turn.steps.map((step) => keptStep(step, timed, limits)),
      reply: turn.reply && keptText(turn.reply, limits.reply),
      ending: turn.ending === 'no_reply' && live ? 'running' : turn.ending,
      undone: turn.undone,
      retried: isRetried(turn, next),
      by_reflex: withNoModel || turn.steps.some(isReflexStep),
      api_calls: withNoModel ? 0 : turn.modelCalls,
      tokens: usage.tokens,
      cost_usd: usage.cost_usd,
      usage_exact: usage.usage_exact,
    };
    return [{ draft, texts }];
  });
}
