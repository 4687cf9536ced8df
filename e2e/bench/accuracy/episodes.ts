import type { EpisodeRow } from '../../../shared/contract/outcomes.ts';
import { calibration } from './calibration.ts';
import { type Figure, type IndexedHome, type Inputs, type Section, share } from './section.ts';
import type { TrueTurn } from './truth.ts';

interface Pair {
  home: string;
  turn?: TrueTurn;
  episode?: EpisodeRow;
}

const FAILED = ['failure', 'silent_failure'];
const SCORED = [...FAILED, 'success', 'recovered'];

async function pairsOf({ name: home, api, truth }: IndexedHome): Promise<Pair[]> {
  const { episodes } = await api.outcomes.list({ limit: 5000 });
  const left = new Map(episodes.map((row) => [`${row.session_id} ${row.message_id}`, row]));
  const pairs = truth.turns
    .filter((turn) => turn.user_message_id !== null)
    .map((turn) => {
      const key = `${turn.session_id} ${turn.user_message_id}`;
      const episode = left.get(key);
      left.delete(key);
      return { home, turn, episode };
    });
  return [...pairs, ...[...left.values()].map((episode) => ({ home, episode }))];
}

function skillsRight({ turn, episode }: Pair): boolean {
  const preloads = turn?.skills.filter(({ via }) => via === 'preload').map(({ name }) => name) ?? [];
  const visible = (names: string[] = []): string =>
    [...new Set(names)]
      .filter((name) => !preloads.includes(name))
      .sort()
      .join();
  return episode !== undefined && visible(turn?.skills.map(({ name }) => name)) === visible(episode.skills);
}

const isScored = ({ turn }: Pair): boolean =>
  !!turn && SCORED.includes(turn.outcome) && !turn.undone && !turn.retry && !turn.probe;
const failed = ({ turn }: Pair): boolean => FAILED.includes(turn?.outcome ?? '');
const flagged = ({ episode }: Pair): boolean => episode?.outcome === 'failure';

function reportMisses(pairs: Pair[], miss: Inputs['miss']): void {
  for (const pair of pairs) {
    const { home, turn, episode } = pair;
    const where = `${home} ${JSON.stringify(turn?.instruction ?? episode?.request).slice(0, 80)}`;
    if (!turn || !episode) miss(`${where}: ${turn ? 'no episode' : 'no such turn'}`);
    else if (!skillsRight(pair))
      miss(
        `${where}: skills [${episode.skills.join()}], not [${turn.skills.map(({ name }) => name).join()}]`,
      );
    if (isScored(pair) && failed(pair) !== flagged(pair)) {
      miss(
        `${where}: ${turn?.outcome} judged ${episode?.outcome} (${episode?.evidence.map(({ code }) => code).join()}) ${episode?.id}`,
      );
    }
  }
}

function figuresOf(pairs: Pair[]): Figure[] {
  const turns = pairs.filter(({ turn }) => turn);
  const scored = pairs.filter(isScored);
  const caught = scored.filter((pair) => failed(pair) && flagged(pair)).length;
  const excused = turns.filter(({ turn }) => !SCORED.includes(turn?.outcome ?? ''));
  return [
    share('episodes equal turns', turns.filter(({ episode }) => episode).length, pairs.length, 1),
    share('skills right', turns.filter(skillsRight).length, turns.length, 0.98),
    share('failure precision', caught, scored.filter(flagged).length, 0.95),
    share('failure recall', caught, scored.filter(failed).length, 0.9),
    share(
      'denials, interrupts and outages not blamed',
      excused.filter((pair) => !flagged(pair)).length,
      excused.length,
    ),
    ...calibration(
      scored.flatMap((pair) =>
        pair.episode ? { probability: pair.episode.probability, succeeded: !failed(pair), weight: 1 } : [],
      ),
    ),
  ];
}

export const episodesAndOutcomes: Section = {
  title: 'Episodes and outcomes, pooled over the homes',
  async run({ homes, miss }) {
    const pairs = (await Promise.all(homes.map(pairsOf))).flat();
    reportMisses(pairs, miss);
    return homes.length > 0 ? figuresOf(pairs) : [];
  },
};
