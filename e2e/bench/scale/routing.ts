import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chosenHome } from '../../../engine/app/launch.ts';
import type { Reflex } from '../../../engine/reflexes/registry/reflexes.ts';
import { approveReflex } from '../../../engine/review/reflex/approval.ts';
import { type Asked, askedInTrial } from '../../../engine/routing/asked.ts';
import { decide, slow } from '../../../engine/routing/decide.ts';
import { recordDecision } from '../../../engine/routing/decisions.ts';
import { moveReflex } from '../../../engine/routing/moves.ts';
import { beginRun, endRun } from '../../../engine/routing/runs.ts';
import { beginShadowRun } from '../../../engine/routing/shadow.ts';
import { setSwitch, tuningSettings } from '../../../engine/routing/switches.ts';
import { type Desk, openDesk } from '../../../engine/store/desk.ts';
import { reflexYaml } from '../../support/reflex.ts';
import { known, reflexes } from '../many-reflexes.ts';
import { clocked, type Figure, ms, quantile } from './figure.ts';
import type { Place } from './processes.ts';

const REQUESTS = 1000;
const CASES = 50;
/** More than confidence looks at. */
const RUNS = 320;
export const OPERATOR = { kind: 'operator', name: 'bench' } as const;

/** Gives each reflex more runs and spot checks, in turn. Two early ones fail, at places that give no two the same confidence. */
function addRuns(desk: Desk, approved: Reflex[], rounds: number): void {
  const origin = {
    turn: '',
    session_id: '',
    platform: 'cli',
    sender: null,
    shared_chat: false,
    person: 'owner',
    request: '',
  };
  const every = tuningSettings.read(desk).spot_check_every;
  const first = Number(desk.store.sql('SELECT count(*) FROM decisions').pluck().get()) / approved.length;
  desk.store.transaction('desk', () => {
    for (let n = first; n < first + rounds; n++) {
      for (const [at, reflex] of approved.entries()) {
        const seq = recordDecision(desk, origin, slow([]));
        const fails = n === 100 + (at % 50) || n === 150 + Math.floor(at / 50);
        if (n % every === 0) beginShadowRun(desk, seq, reflex, true);
        else {
          beginRun(desk, seq, reflex, false);
          endRun(desk, seq, [], { state: 'answered', detail: '', outcome: fails ? 'failure' : 'success' });
        }
      }
    }
  });
}

function addBacktests(desk: Desk, approved: Reflex[]): void {
  const insert = desk.store.sql(
    "INSERT INTO approved_backtest_cases VALUES (?, ?, ?, ?, 'agreed', 'success', 1)",
  );
  desk.store.transaction('desk', () => {
    for (const { id, hash } of approved)
      for (let n = 0; n < CASES; n++) insert.run(id, hash, `case-${n}`, new Date(n).toISOString());
  });
}

/** A thousand reflexes for chat requests, each with a script. */
export function approveMany(desk: Desk, work: string): Reflex[] {
  mkdirSync(work, { recursive: true });
  writeFileSync(join(work, 'file.sh'), '#!/bin/sh\necho "filed $1 $2"\n');
  return reflexes.map(({ file }) => {
    const when = { ...file.when, scope: { ...file.when.scope, cwd: work } };
    const yaml = reflexYaml(['./file.sh {{who}} {{n}}'], {}, { ...file, when });
    return approveReflex(desk, OPERATOR, { skill: null, yaml, reason: 'Benchmark', origin: 'operator' });
  });
}

/** Gives each a long record, and makes it live. */
export function makeLive(desk: Desk, approved: Reflex[]): void {
  addBacktests(desk, approved);
  addRuns(desk, approved, RUNS);
  for (const { id } of approved)
    moveReflex(desk, OPERATOR, { name: id, state: 'live', waive_shadow: 'Benchmark' });
}

export interface Load {
  work: string;
  /** Each reads one request, which is part of what is timed. */
  requests: (() => Asked)[];
  /** How many of them should go to a reflex. */
  fitting: number;
  hints: boolean;
}

/** Each of `others`, which no reflex fits, and as many requests that one does. */
export function chatLoad(desk: Desk, cwd: string, others: string[], hints: boolean): Load {
  return {
    work: `routing, 1,000 reflexes${hints ? ', with hints' : ''}`,
    requests: others
      .flatMap((text, at) => [text, known[at * 5 + (at % 5)] ?? ''])
      .map((text) => () => askedInTrial(desk, { text, cwd })),
    fitting: others.length,
    hints,
  };
}

export function timeRouting(
  desk: Desk,
  approved: Reflex[],
  { work, requests, fitting, hints }: Load,
): Figure {
  for (const name of ['fast', 'hybrid'] as const) setSwitch(desk, OPERATOR, { name, on: hints });
  setSwitch(desk, OPERATOR, { name: 'routing', on: true });
  const pass = () => {
    // As after a run, nothing that was worked out from a record still holds.
    addRuns(desk, approved, 1);
    return requests.map((read) => clocked(() => decide(desk, read()).decision.route));
  };
  const [earlier, results] = [[pass(), pass()], pass()];
  // On a busy machine the clock measures the scheduler, so each request's least CPU in three tries is given as well.
  const best = results.map(({ cpu }, at) => Math.min(cpu, ...earlier.map((each) => each[at]?.cpu ?? cpu)));
  const times = results.map(({ time }) => time);
  const [p99, target] = [quantile(times, 0.99), hints ? 10 : 1];
  const routed = results.filter(({ result }) => result !== 'SLOW').length;
  const fired = results.filter(({ result }) => result === 'REFLEX').length;
  // A matcher that found nothing would pass for a quick one.
  if (fired !== fitting)
    throw new Error(`${work}: ${fitting} requests should go to a reflex, but ${fired} did.`);
  return {
    work,
    measured: `p99 ${ms(p99)} (of CPU, best of three, ${ms(quantile(best, 0.99))}; median ${ms(quantile(times, 0.5))}; ${routed} of ${times.length} routed)`,
    target: `p99 ${target} ms`,
    met: p99 <= target,
  };
}

/** In this process, as in the bridge. Half of the requests fit a reflex, and half come from the home's history. */
export function measureRouting(place: Place): Figure[] {
  const desk = openDesk(place.data, chosenHome(place));
  const past = desk.store
    .sql<string>("SELECT request FROM episodes WHERE kind = 'turn' ORDER BY at DESC LIMIT ?")
    .pluck()
    .all(REQUESTS);
  const cwd = `${place.data}-work`;
  const approved = approveMany(desk, cwd);
  makeLive(desk, approved);
  const figures = [false, true].map((hints) => timeRouting(desk, approved, chatLoad(desk, cwd, past, hints)));
  desk.store.close();
  for (const { skill_dir } of approved) rmSync(skill_dir, { recursive: true });
  return figures;
}
