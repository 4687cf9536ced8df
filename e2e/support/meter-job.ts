import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveEpisodes } from '../../engine/episodes/save.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import { Branch } from '../../shared/reflex/branches.ts';
import { episode, sh } from './episode.ts';
import type { Played, RoutedDesk } from './routing.ts';

export const PROMPT = 'Read the meter, and tell me if anything is off.';
const JOB = { kind: 'cron', platform: 'cron', cron_job: 'meter', cwd: null } as const;
export const NOTICE =
  '[IMPORTANT: You are running as a scheduled cron job. DELIVERY: Your final response will be automatically delivered to the user. ' +
  'Either report your findings normally, or say [SILENT] and nothing more.]\n\n';

const COUNTER = { shapes: ['total {{n}}'], values: { n: { type: 'number', step: { min: 1, max: 3 } } } };
const BRANCHES = [
  { when: { s1: { empty: true } }, answer: 'silent' },
  { when: { s1: COUNTER }, answer: 'The meter stands at {{s1.n}}.' },
];
export const read = (output: string): Step[] => [sh('cat meter', output)];

export interface MeterJob extends RoutedDesk {
  /** Makes it live, with routing on. */
  start(): Promise<void>;
  /** One run of the job, with this in the meter. */
  fire(meter: string, rest?: Partial<Episode>, message?: string): Promise<Played>;
}

/** A job with twenty good runs by the model, and its reflex in shadow. */
export async function meterJob(
  test: RoutedDesk,
  steps = ['cat meter'],
  branches: object[] = BRANCHES,
  past = (n: number): Partial<Episode> & { steps: Step[] } => ({ steps: read(`total ${n}`) }),
): Promise<MeterJob> {
  const at = (n: number): string => new Date(test.clock.now.getTime() - (30 - n) * 60_000).toISOString();
  const runs = Array.from({ length: 20 }, (_, i) =>
    episode(PROMPT, [], { ...JOB, at: at(i), api_calls: 2, ...past(i + 1) }),
  );
  saveEpisodes(test.desk, runs);
  await test.api.app.refresh();
  await test.api.outcomes.verdict({ id: runs.at(-1)?.id ?? '', outcome: 'success' });
  const when = { requests: [PROMPT], scope: { person: 'owner', cron_job: 'meter', cwd: test.work } };
  await test.approve(steps, {
    format: 2,
    when,
    slots: {},
    answer: 'model',
    branches: branches.map((each) => Branch.parse(each)),
  });
  let count = 0;
  return {
    ...test,
    async start(): Promise<void> {
      await test.api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
      await test.api.routing.setSwitch({ on: true });
    },
    fire(meter: string, rest: Partial<Episode> = {}, message = NOTICE + PROMPT): Promise<Played> {
      writeFileSync(join(test.work, 'meter'), meter);
      const from = {
        platform: 'cron',
        session_id: `cron_meter_20260101_${String(++count).padStart(6, '0')}`,
      };
      return test.turn(message, { from, model: rest.steps, episode: { ...JOB, request: PROMPT, ...rest } });
    },
  };
}
