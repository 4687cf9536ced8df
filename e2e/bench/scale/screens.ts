import { type Figure, ms, quantile, repeated, timed } from './figure.ts';
import type { Api, Served } from './processes.ts';

const TARGET_MS = 150;
const RUNS = 3;

type Calls = (() => Promise<unknown>)[];

/** What the frame around every screen asks for. */
const shell = (api: Api): Calls => [
  () => api.app.status(),
  () => api.inbox.counts(),
  () => api.jobs.incidents({ open: true }),
  () => api.routing.switches(),
];

const overview = (api: Api): Calls => [() => api.overview.read()];

const all = (calls: Calls): Promise<unknown> => Promise.all(calls.map((call) => call()));

export const openOverview = (api: Api): Promise<unknown> => all([...shell(api), ...overview(api)]);

/** The calls that each screen makes as it opens, on the busiest skill and cron job. */
async function screensOf(api: Api): Promise<Record<string, Calls>> {
  const [{ skills }, cron_jobs] = [await api.confidence.records({}), await api.confidence.jobRecords({})];
  const busiest = <T extends { use_count: number }>(rows: T[]) =>
    rows.toSorted((a, b) => b.use_count - a.use_count)[0];
  const [name, job] = [busiest(skills)?.name ?? '', busiest(cron_jobs)?.id ?? ''];
  const episode = (await api.outcomes.list({ filter: { outcome: 'failure' } })).episodes[0]?.id ?? '';
  const proposal = (await api.inbox.list({}))[0]?.id ?? '';
  const list = (filter: Parameters<Api['outcomes']['list']>[0]['filter']) => () =>
    api.outcomes.list({ filter });
  return {
    Overview: overview(api),
    'Skills, 30 days': [() => api.confidence.records({ days: 30 }), () => api.library.list()],
    Usage: [() => api.confidence.trend({ by: 'job', measure: 'tokens' }), () => api.spending.waste()],
    'trend by skill': [() => api.confidence.trend({ by: 'skill' })],
    'trend by person': [() => api.confidence.trend({ by: 'person' })],
    Skills: [() => api.confidence.records({}), () => api.library.list()],
    'a skill': [
      () => api.confidence.skill({ name }),
      () => api.confidence.trend({ of: { kind: 'skill', name } }),
    ],
    Jobs: [() => api.jobs.list(), () => api.messages.status()],
    Incidents: [() => api.jobs.list(), () => api.jobs.incidents({})],
    'a job': [
      () => api.jobs.detail({ id: job }),
      () => api.jobs.runs({ id: job, show: 'reported', limit: 3 }),
      () => api.jobPage.reflex({ id: job }),
      () => api.spending.waste(),
      () => api.confidence.cronJob({ id: job }),
    ],
    'a job’s runs': [() => api.jobs.detail({ id: job }), () => api.jobs.runs({ id: job, limit: 100 })],
    'a job’s usual outputs': [() => api.jobPage.usualOutputs({ id: job })],
    'a job’s record': [
      () => api.confidence.cronJob({ id: job }),
      () => api.confidence.trend({ of: { kind: 'cron', name: job } }),
    ],
    Episodes: [list({}), () => api.outcomes.facets(), () => api.outcomes.questions()],
    'Episodes, failures': [list({ outcome: 'failure' })],
    'Episodes, one skill': [list({ skill: name })],
    'search, common words': [list({ search: 'the file' })],
    'search, rare words': [list({ search: 'unauthorized thanks' })],
    'an episode': [() => api.outcomes.timeline({ id: episode })],
    Inbox: [() => api.inbox.list({}), () => api.candidates.list(), () => api.inbox.review({ id: proposal })],
    Reflexes: [() => api.routing.reflexes(), () => api.routing.savings({})],
    Audit: [() => api.versions.audit({}), () => api.versions.subjects()],
    Settings: [() => api.episodes.summary(), () => api.episodes.senders()],
  };
}

/** `disturb` changes the home before each try, as a turn does between two looks at a screen. */
export async function measureScreens(server: Served, disturb: () => Promise<unknown>): Promise<Figure[]> {
  const { api } = server;
  const open = async (calls: Calls) => {
    const before = await server.usage();
    const wall = await timed(() => all([...shell(api), ...calls]));
    return { wall, cpu: (await server.usage()).cpu_ms - before.cpu_ms };
  };
  const screens = Object.entries(await screensOf(api));
  const rounds = await repeated(RUNS, async () => {
    await disturb();
    return repeated(screens.length, (at) => open(screens[at]?.[1] ?? []));
  });
  return screens.map(([name], at) => {
    const times = rounds.map((round) => round[at]?.wall ?? Number.NaN);
    const cpu = quantile(
      rounds.map((round) => round[at]?.cpu ?? Number.NaN),
      0.5,
    );
    const median = quantile(times, 0.5);
    return {
      work: `screen: ${name}`,
      measured: `${ms(median)} (worst ${ms(Math.max(...times))}; CPU ${ms(cpu)})`,
      target: ms(TARGET_MS),
      met: median <= TARGET_MS,
    };
  });
}
