import type { Episode, Step } from '../../shared/episode.ts';
import type { Turn } from '../hermes/turns.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import { KnownSecrets } from '../text/known-secrets.ts';
import { MASK, maskSecrets } from '../text/secrets.ts';
import { bareSecrets, type Exchange } from './bare-secrets.ts';
import type { EpisodeDraft } from './drafts.ts';
import { sessionEpisodes } from './episodes.ts';
import { saveEpisodes } from './save.ts';
import { removeFromSearch } from './search.ts';

const SESSIONS_AT_ONCE = 200;

function maskedStep(step: Step, known: KnownSecrets): Step {
  const { args, result } = step;
  const kept = { args: known.masked(args), said: known.masked(step.said), result: known.masked(result) };
  if (kept.args === args && kept.said === step.said && kept.result === result) return step;
  return {
    ...step,
    ...kept,
    exact: step.exact && kept.args === args,
    result: kept.result && kept.result !== result ? { ...kept.result, exact: false } : result,
  };
}

/** The episode itself if it holds no secret. */
function maskedEpisode<T extends EpisodeDraft>(episode: T, known: KnownSecrets): T {
  const words = { request: episode.request, reply: episode.reply, cwd: episode.cwd };
  const kept = known.masked(words);
  const steps = episode.steps.map((step) => maskedStep(step, known));
  const inputs = episode.inputs.map((input) => {
    const output = known.masked(input.output);
    return output === input.output ? input : { ...input, output, exact: false };
  });
  const same = (a: unknown[], b: unknown[]): boolean => a.every((each, at) => each === b[at]);
  if (kept === words && same(steps, episode.steps) && same(inputs, episode.inputs)) return episode;
  return {
    ...episode,
    ...kept,
    steps,
    inputs,
    request_exact: episode.request_exact && kept.request === words.request,
  };
}

function secretsOf(turns: (Exchange & Pick<Episode, 'inputs'>)[]): KnownSecrets {
  const known = new KnownSecrets();
  for (const secret of bareSecrets(turns)) known.add(secret);
  for (const { request, steps, inputs } of turns)
    known.learn(request, true).learn([inputs, steps.map(({ args, result }) => [args, result])]);
  return known;
}

function holdsMask({ request, steps, inputs }: EpisodeDraft): boolean {
  const inexact = steps.filter(({ exact, result }) => !exact || result?.exact === false);
  return (
    request.includes(MASK) || JSON.stringify([inexact, inputs.filter(({ exact }) => !exact)]).includes(MASK)
  );
}

/** Masks a secret that one place in a session gave away in all the others too. */
export function withoutRepeatedSecrets<T extends { draft: EpisodeDraft }>(drafted: T[], turns: Turn[]): T[] {
  const session = turns.map(({ request, steps, reply }) => ({
    request: request.text,
    inputs: request.inputs,
    steps,
    reply,
  }));
  if (!drafted.some(({ draft }) => holdsMask(draft)) && bareSecrets(session).length === 0) return drafted;
  const known = secretsOf(session);
  return known.isEmpty
    ? drafted
    : drafted.map((each) => ({ ...each, draft: maskedEpisode(each.draft, known) }));
}

function maskSkillTexts({ store }: Desk): void {
  for (const { hash, text } of store
    .sql<{ hash: string; text: string }>('SELECT * FROM skill_text_bodies')
    .all()) {
    const masked = maskSecrets(text);
    if (masked === text) continue;
    store.sql('UPDATE skill_text_bodies SET text = ? WHERE hash = ?').run(masked, hash);
    store.sql('UPDATE skill_texts SET exact = 0 WHERE hash = ?').run(hash);
  }
}

/** Masks what is stored by today's rules, whether or not Hermes still has it. Safe to cut short and to repeat. */
export function maskHistoryAgain(desk: Desk, pass: Pass): void {
  const { store } = desk;
  const sessions = store.sql<string>('SELECT DISTINCT session_id FROM episode_rows').pluck().all();
  const seqOf = store.sql<number>('SELECT seq FROM episode_rows WHERE id = ?').pluck();
  const seqs: number[] = [];
  for (let done = 0; done < sessions.length; done += SESSIONS_AT_ONCE) {
    store.transaction('history', () => {
      const changed = sessions.slice(done, done + SESSIONS_AT_ONCE).flatMap((id) => {
        const episodes = sessionEpisodes(desk, id);
        const known = secretsOf(episodes);
        return episodes
          .map((episode) => maskedEpisode(episode, known))
          .filter((each, at) => each !== episodes[at]);
      });
      saveEpisodes(desk, changed);
      seqs.push(...changed.flatMap(({ id }) => seqOf.pluck().get(id) ?? []));
    });
    pass.progress(done, sessions.length);
  }
  store.transaction(['history', 'derived'], () => {
    store
      .sql(
        'DELETE FROM requests WHERE NOT EXISTS (SELECT 1 FROM episode_rows WHERE request_id = requests.id)',
      )
      .run();
    maskSkillTexts(desk);
    removeFromSearch(desk, seqs);
  });
}
