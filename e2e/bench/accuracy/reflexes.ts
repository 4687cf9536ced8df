import { groupBy } from '../../../shared/group-by.ts';
import { parseReflex } from '../../../engine/reflexes/program/file/parse.ts';
import type { Candidate } from '../../../shared/candidate.ts';
import type { Decision } from '../../../shared/decision.ts';
import { SWALLOWED, WHOLE } from './hard-values.ts';
import { filled, nearMissesOf, newValue, type Phrased, RESTYLED } from './near-misses.ts';
import { type Figure, type IndexedHome, type Inputs, type Section, share } from './section.ts';
import type { TrueTurn } from './truth.ts';

/** The routines of the studio scenario that must each give one candidate, in a home that has its whole history. */
const EXPECTED = ['invoice', 'expense', 'hours', 'add-customer', 'add-vendor', 'backup', 'morning-brief'];
const NEW_VALUES = 10;

interface Taught {
  candidate: Candidate;
  turns: TrueTurn[];
}

function phrasedOf({ instruction, slots }: TrueTurn): Phrased {
  const longestFirst = Object.entries(slots).sort((a, b) => b[1].length - a[1].length);
  return {
    template: longestFirst.reduce((text, [name, value]) => text.replace(value, `{${name}}`), instruction),
    slots,
  };
}

/** The values of the slots that by design run on no new one: closed sets, and those that learn. */
function closedValues({ yaml }: Candidate): string[] {
  const parsed = parseReflex(yaml);
  return Object.values(parsed.ok ? parsed.file.slots : {}).flatMap((slot) =>
    slot.type === 'choice' ? slot.of : ('seen' in slot && slot.seen) || [],
  );
}

/** A reflex that first looks a new value up goes no further unless it exists. */
const runsUnchecked = ({ route, fit }: Decision): boolean => route === 'REFLEX' && !fit?.new_values;

function withNewValues({ template, slots }: Phrased, n: number, closed: string[] = []): Phrased {
  return {
    template,
    slots: Object.fromEntries(
      Object.entries(slots).map(([name, seen], i) => [
        name,
        closed.includes(seen) ? seen : newValue(seen, n + i),
      ]),
    ),
  };
}

function candidateFigures({ name, truth }: IndexedHome, taught: Taught[]): Figure[] {
  const families = (turns: TrueTurn[]) => new Set(turns.map(({ family }) => family));
  const mixed = taught.filter(({ turns }) => families(turns).size > 1).length;
  const figures: Figure[] = [
    {
      name: `${name}: candidates that mix routines`,
      value: `${mixed}/${taught.length}`,
      target: '0',
      met: mixed === 0,
    },
  ];
  if (!EXPECTED.every((family) => truth.turns.filter((turn) => turn.family === family).length >= 6))
    return figures;
  const single = EXPECTED.filter(
    (family) => taught.filter(({ turns }) => families(turns).has(family)).length === 1,
  );
  return [
    share(`${name}: routines with exactly one candidate`, single.length, EXPECTED.length, 1),
    ...figures,
  ];
}

/** Each hard value in each candidate's first phrasing that takes a name. */
async function hardFigures(
  { name, api }: IndexedHome,
  taught: Taught[],
  miss: Inputs['miss'],
): Promise<Figure[]> {
  const places = taught.flatMap(({ candidate, turns: [turn] }) => {
    const [slot] = Object.entries(turn?.slots ?? {}).find(([, value]) => /^\p{Lu}[^@/]*$/u.test(value)) ?? [];
    return turn && slot && candidate.yaml.includes('form: name') ? [{ ...phrasedOf(turn), slot }] : [];
  });
  const figure = async (
    title: string,
    values: string[],
    holds: (decision: Decision, value: string) => boolean,
  ) => {
    const requests = places.flatMap(({ template, slots, slot }) =>
      values.map((value) => ({ value, text: filled({ template, slots: { ...slots, [slot]: value } }) })),
    );
    const decisions = await api.routing.route({ requests, what_if: true });
    const missed = requests.filter(({ value }, i) => !holds(decisions[i] as Decision, value));
    for (const { text } of missed) miss(`${name}: hard: ${text}`);
    return share(`${name}: ${title}`, requests.length - missed.length, requests.length, 1);
  };
  if (places.length === 0) return [];
  return [
    await figure(
      'an unknown name and an ordinary word do not run unchecked',
      SWALLOWED,
      (each) => !runsUnchecked(each),
    ),
    await figure('hard names are read whole, so that they can be learned', WHOLE, ({ fit }, value) =>
      Object.values(fit?.slots ?? {}).includes(value),
    ),
  ];
}

async function routingFigures(
  { name, api }: IndexedHome,
  taught: Taught[],
  miss: Inputs['miss'],
): Promise<Figure[]> {
  const route = (requests: { text: string; cron_job?: string }[]) =>
    api.routing.route({ requests, what_if: true });
  const known = taught
    .filter(({ candidate }) => candidate.cron_job === null && candidate.backtest.gate !== 'failed')
    .flatMap(({ candidate, turns }) =>
      [...groupBy(turns.map(phrasedOf), ({ template }) => template).values()].flatMap(([phrased]) =>
        phrased ? [{ candidate, phrased }] : [],
      ),
    );
  const fresh = known.flatMap(({ candidate, phrased }) =>
    Array.from({ length: NEW_VALUES }, (_, n) => {
      const each = withNewValues(phrased, n, closedValues(candidate));
      return {
        reflex: candidate.name,
        values: Object.values(each.slots),
        text: RESTYLED[n % RESTYLED.length]?.(filled(each)) ?? '',
      };
    }),
  );
  const sorted = (values: string[]) => values.toSorted().join('\n');
  const verdicts = (await route(fresh.map(({ text }) => ({ text })))).map((decision, i) => {
    const { reflex, values = [], text } = fresh[i] ?? {};
    if (
      decision.route === 'REFLEX' &&
      decision.reflex === reflex &&
      sorted(Object.values(decision.slots)) === sorted(values)
    )
      return 'right';
    miss(
      `${name}: ${text} -> ${decision.route} ${JSON.stringify(decision.slots)} ${decision.reasons[0]?.detail}`,
    );
    return decision.route === 'REFLEX' ? 'wrong' : 'declined';
  });

  const jobs = taught.flatMap(({ candidate: { cron_job }, turns: [turn] }) =>
    cron_job && turn
      ? [
          `${turn.instruction} Keep it short.`,
          `Do not ${turn.instruction}`,
          turn.instruction.slice(0, -3),
        ].map((text) => ({ kind: 'changed prompt', text, cron_job }))
      : [],
  );
  const variants = known.flatMap(({ phrased }) => [phrased, withNewValues(phrased, 0)].flatMap(nearMissesOf));
  const near = [...new Map([...variants, ...jobs].map((each) => [each.text, each])).values()];
  const decisions = await route(near);
  const fires = decisions.flatMap((decision, i) =>
    runsUnchecked(decision)
      ? [
          `${name}: ${near[i]?.kind}: ${JSON.stringify(near[i]?.text)} fired with ${JSON.stringify(decision.slots)}`,
        ]
      : [],
  );
  const lookups = decisions.filter(({ route: chosen }) => chosen === 'REFLEX').length - fires.length;
  fires.forEach(miss);
  const wrong = fires.length + verdicts.filter((verdict) => verdict === 'wrong').length;
  if (known.length === 0) return [];
  return [
    share(
      `${name}: known phrasings and names with new numbers and paths, routed rightly`,
      verdicts.filter((verdict) => verdict === 'right').length,
      fresh.length,
      0.95,
    ),
    {
      name: `${name}: wrong fires, on those and ${near.length} near misses`,
      value: String(wrong),
      target: '0',
      met: wrong === 0,
    },
    { name: `${name}: near misses that get as far as a lookup`, value: String(lookups) },
  ];
}

export const reflexes: Section = {
  title: 'Reflexes from recorded homes',
  async run({ homes, miss }) {
    const figures: Figure[] = [];
    for (const home of homes) {
      const taught = (await home.api.candidates.list()).map((candidate) => ({
        candidate,
        turns: home.truth.turns.filter((turn) =>
          candidate.episodes.some(
            ({ session_id, message_id }) =>
              session_id === turn.session_id && message_id === turn.user_message_id,
          ),
        ),
      }));
      if (taught.length > 0)
        figures.push(
          ...candidateFigures(home, taught),
          ...(await routingFigures(home, taught, miss)),
          ...(await hardFigures(home, taught, miss)),
        );
    }
    return figures;
  },
};
