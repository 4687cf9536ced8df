import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chosenHome } from '../../../engine/api/launch.ts';
import { buildMatcher } from '../../../engine/reflexes/matching/matcher.ts';
import type { Reflex } from '../../../engine/reflexes/registry/reflexes.ts';
import { approveReflex } from '../../../engine/review/reflex/approval.ts';
import { askedInTrial } from '../../../engine/routing/asked.ts';
import { decideAmong } from '../../../engine/routing/decide.ts';
import type { Field } from '../../../engine/routing/field.ts';
import { setSwitch } from '../../../engine/routing/switches.ts';
import { type Desk, openDesk } from '../../../engine/store/desk.ts';
import { reflexYaml } from '../../support/reflex.ts';
import { known, reflexes } from '../many-reflexes.ts';
import { type Figure, ms, quantile } from './figure.ts';
import type { Place } from './processes.ts';

const REQUESTS = 1000;
const RECORD = 300;
const OPERATOR = { kind: 'operator', name: 'bench' } as const;

/** Approves one reflex with a script and a long record. */
function liveReflex(desk: Desk, work: string): Reflex {
  mkdirSync(work, { recursive: true });
  writeFileSync(join(work, 'file.sh'), '#!/bin/sh\necho "filed $1 $2"\n');
  const yaml = reflexYaml(['./file.sh {{who}} {{n}}'], { cwd: work }, reflexes[0]?.file);
  const reflex = approveReflex(desk, OPERATOR, {
    skill: null,
    yaml,
    reason: 'Benchmark',
    origin: 'operator',
  });
  const insert = desk.store.sql(
    "INSERT INTO approved_backtest_cases VALUES (?, ?, ?, ?, 'agreed', 'success', 1)",
  );
  desk.store.transaction('desk', () => {
    for (let n = 0; n < RECORD; n++)
      insert.run(reflex.id, reflex.hash, `case-${n}`, new Date(n).toISOString());
  });
  return { ...reflex, state: 'live' };
}

/** All share one approval, which each match checks against the disk and weighs the record of. */
function crowdedField(approved: Reflex): Field {
  const contenders = reflexes.map(({ file }) => ({
    file: { ...approved.file, ...file },
    skill: approved.skill,
    approved,
  }));
  return { contenders, matcher: buildMatcher(contenders) };
}

function measure(desk: Desk, field: Field, requests: string[], hints: boolean): Figure {
  for (const name of ['fast', 'hybrid'] as const) setSwitch(desk, OPERATOR, { name, on: hints });
  setSwitch(desk, OPERATOR, { name: 'routing', on: true });
  const pass = () =>
    requests.map((text) => {
      const start = performance.now();
      const { route } = decideAmong(desk, askedInTrial(desk, { text }), () => field).decision;
      return { route, time: performance.now() - start };
    });
  const [earlier, results] = [[pass(), pass()], pass()];
  // On a busy machine one try measures the scheduler, so each request's best of three is given as well.
  const best = results.map(({ time }, at) =>
    Math.min(time, ...earlier.map((each) => each[at]?.time ?? time)),
  );
  const times = results.map(({ time }) => time);
  const [p99, target] = [quantile(times, 0.99), hints ? 10 : 1];
  const routed = results.filter(({ route }) => route !== 'SLOW').length;
  return {
    work: `routing, 1,000 reflexes${hints ? ', with hints' : ''}`,
    measured: `p99 ${ms(p99)} (of the best of three ${ms(quantile(best, 0.99))}; median ${ms(quantile(times, 0.5))}; ${routed} of ${times.length} routed)`,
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
  const requests = past.flatMap((text, at) => [text, known[at * 5] ?? '']);
  const reflex = liveReflex(desk, `${place.data}-work`);
  const field = crowdedField(reflex);
  const figures = [false, true].map((hints) => measure(desk, field, requests, hints));
  desk.store.close();
  rmSync(reflex.skill_dir, { recursive: true });
  return figures;
}
