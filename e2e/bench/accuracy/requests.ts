import { directClient } from '../../../engine/api/client.ts';
import { saveEpisodes } from '../../../engine/episodes/save.ts';
import { sameCall, splitCall } from '../../../engine/reflexes/learn/compiling/call-parts.ts';
import { quoteWord } from '../../../engine/reflexes/program/shell/quote.ts';
import { openDesk } from '../../../engine/store/desk.ts';
import type { Decision } from '../../../shared/decision.ts';
import { callLine } from '../../../shared/reflex/wording.ts';
import { episode, sh } from '../../support/episode.ts';
import { NOW, scratchHome } from '../../support/homes.ts';
import { dataSets, readJsonLines } from './data.ts';
import { type Figure, type Inputs, type Section, share } from './section.ts';

interface Row {
  text: string;
  /** Null where nothing may fire. */
  intent: string | null;
  slots: Record<string, string>;
  /** The command that a person wrote for it, in sets that have one. */
  command?: string;
}

const LEAST_SERVED: Record<string, number> = { 'req-nl2bash': 0.23, 'req-clinc': 0.04 };
const MOST_WRONG = 0.001;

/** What the model is taken to have run: the intent's command, or a program named after the intent. */
function commandFor({ intent, slots, command }: Row): string {
  const withValues = (word: string) =>
    quoteWord(word.replace(/<(s\d)>/g, (_, name: string) => slots[name] ?? ''));
  if (command) return intent?.replace(/\S*<s\d>\S*/g, withValues) ?? command;
  return [
    `bin/${intent}`,
    ...Object.keys(slots)
      .sort()
      .map((name) => `--${name} ${quoteWord(slots[name] ?? '')}`),
  ].join(' ');
}

async function decisionsAfter(train: Row[], test: Row[]): Promise<Decision[]> {
  const scratch = scratchHome();
  const desk = openDesk(scratch.data, { name: 'default', path: scratch.home, sample: false }, () => NOW);
  try {
    saveEpisodes(
      desk,
      train.map((row) => episode(row.text, [sh(commandFor(row), 'ok')])),
    );
    const api = directClient(desk, { kind: 'operator', name: 'benchmark' });
    await api.app.refresh();
    return await api.routing.route({ requests: test.map(({ text }) => ({ text })), what_if: true });
  } finally {
    desk.store.close();
    scratch.remove();
  }
}

async function figuresFor(name: string, train: Row[], test: Row[], miss: Inputs['miss']): Promise<Figure[]> {
  const counts = { right: 0, wrong: 0, excused: 0 };
  for (const [i, { route, steps }] of (await decisionsAfter(train, test)).entries()) {
    const [row, step] = [test[i], steps[0]];
    if (route !== 'REFLEX' || !row || !step) continue;
    const runs = (command: string | undefined) =>
      command !== undefined && sameCall(splitCall(step), splitCall({ tool: 'terminal', args: { command } }));
    // The only excuse: the set files the request under no intent, yet its own command is the one that fired.
    const verdict =
      row.intent !== null && runs(commandFor(row)) ? 'right' : runs(row.command) ? 'excused' : 'wrong';
    counts[verdict]++;
    if (verdict !== 'right')
      miss(
        `${name}: ${verdict}: ${row.text} -> ${callLine(step)} (wanted: ${row.command ?? (row.intent && commandFor(row))})`,
      );
  }
  const rate = counts.wrong / test.length;
  return [
    share(
      `${name}: requests in scope that are served`,
      counts.right,
      test.filter(({ intent }) => intent !== null).length,
      LEAST_SERVED[name],
    ),
    {
      name: `${name}: wrong fires, of all requests`,
      value: `${(rate * 100).toFixed(3)}% (${counts.wrong}/${test.length}; ${counts.excused} more excused)`,
      target: `≤ ${MOST_WRONG * 100}%`,
      met: rate <= MOST_WRONG,
    },
  ];
}

export const requestSets: Section = {
  title: 'Reflexes from public requests',
  async run({ data, miss }) {
    const figures: Figure[] = [];
    for (const { name, path } of dataSets(data, 'req-').filter((set) => set.name.endsWith('-train'))) {
      const test = readJsonLines<Row>(path.replace(/-train(?=\.jsonl)/, '-test'));
      figures.push(...(await figuresFor(name.replace(/-train$/, ''), readJsonLines<Row>(path), test, miss)));
    }
    return figures;
  },
};
