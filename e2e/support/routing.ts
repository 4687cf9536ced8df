import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveEpisodes } from '../../engine/episodes/save.ts';
import type { Reflex } from '../../engine/reflexes/registry/reflexes.ts';
import { approveReflex } from '../../engine/review/reflex/approval.ts';
import { Bridge } from '../../engine/routing/bridge/bridge.ts';
import {
  type BridgeRequest,
  type OfferedTools,
  type PluginInstruction,
  PROTOCOL,
  type StepDone,
  type TurnBegan,
  type TurnEnded,
  type TurnReply,
} from '../../shared/bridge.ts';
import type { RecordedDecision } from '../../shared/decision.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { OPERATOR, type TestDesk, testDesk } from './desk.ts';
import { episode, sh } from './episode.ts';
import { reflexYaml } from './reflex.ts';

type Call = Extract<PluginInstruction, { do: 'call' }>;

export interface TurnOptions {
  from?: Partial<TurnBegan>;
  offer?: Partial<OfferedTools>;
  /** In place of running a step in bash. */
  result?: Partial<StepDone>;
  /** What the model does if it gets the request. */
  model?: Step[];
  /** What else is known of the turn's episode. */
  episode?: Partial<Episode>;
}

export interface Played {
  reply: TurnReply;
  calls: Call[];
  /** The order that ended the run; null when the desk did not offer to serve. */
  last: PluginInstruction | null;
  /** After the turn has been judged. */
  decision: RecordedDecision;
}

export interface RoutedDesk extends TestDesk {
  send: <Result>(request: BridgeRequest) => Promise<Result>;
  /** Plays the plugin's part in one turn, a minute after the last. */
  turn: (text: string, options?: TurnOptions) => Promise<Played>;
  /** Approves `task` ("log time for {{client}}") in the skill `time`. */
  approve: (steps?: Parameters<typeof reflexYaml>[0], rest?: Partial<ReflexFile>) => Promise<Reflex>;
  /** Past successes, by default of `log.sh`, the last of them confirmed. */
  remember: (count: number, steps?: typeof logTime) => Promise<void>;
  /** The default reflex with a good record, live, and routing on. */
  goLive: (count?: number) => Promise<void>;
}

export const OFFER: OfferedTools = {
  api_mode: 'chat_completions',
  can_stand_in: true,
  tools: ['terminal', 'read_file', 'write_file'],
  hidden_tools: [],
  asks_first: true,
  backend: 'local',
};

/** It fails while there is a file called `broken`, and does not end while there is one called `hold`. */
const LOG_SCRIPT = `#!/bin/sh
test -e broken && { echo "error: the ledger is locked"; exit 3; }
echo "$1" >> time.log
while test -e hold; do sleep 0.1; done
echo "logged $1"
`;

export const logTime = (client: string): Step[] => [sh(`./log.sh ${client}`, `logged ${client}`)];

export const toolResult = (fields: object, blocked = false): Partial<StepDone> => ({
  result: { text: JSON.stringify(fields), blocked, duration_ms: 5 },
});

export function turnBegan(
  turn: string,
  message: string,
  cwd: string,
  rest: Partial<TurnBegan> = {},
): TurnBegan {
  return {
    op: 'turn',
    turn,
    session_id: `session-${turn}`,
    message,
    platform: 'cli',
    sender: null,
    session_key: '',
    cwd,
    review: false,
    ...rest,
  };
}

export function turnEnded(turn: string, rest: Partial<TurnEnded> = {}): TurnEnded {
  return {
    op: 'end',
    turn,
    interrupted: false,
    lost_engine: false,
    issued: 0,
    model_calls: 0,
    tokens: 0,
    duration_ms: 100,
    preloads: [],
    ...rest,
  };
}

function bridgeOn({ desk, api }: TestDesk): RoutedDesk['send'] {
  const replies: { result?: unknown; error?: string }[] = [];
  const skills = async () => (await api.confidence.records({})).skills;
  const bridge = new Bridge(desk, { send: (reply) => replies.push(reply), skills, catchUp: () => {} });
  return async <Result>(request: BridgeRequest) => {
    await bridge.receive(JSON.stringify({ protocol: PROTOCOL, id: 1, ...request }));
    const { result, error } = replies.splice(0).at(-1) ?? {};
    if (error) throw new Error(error);
    return result as Result;
  };
}

async function playTurn(
  test: TestDesk,
  send: RoutedDesk['send'],
  text: string,
  options: TurnOptions,
): Promise<Played> {
  test.clock.now = new Date(test.clock.now.getTime() + 60_000);
  const at = test.clock.now.toISOString();
  const began = turnBegan(at, text, test.work, options.from);
  const reply = await send<TurnReply>(began);
  const [calls, steps]: [Call[], Step[]] = [[], []];
  let last = reply.serve
    ? await send<PluginInstruction>({ op: 'start', turn: at, offer: { ...OFFER, ...options.offer } })
    : null;
  while (last?.do === 'call') {
    const command = String(last.args.command);
    const ran =
      options.result?.result === undefined
        ? spawnSync('bash', ['--norc', '-c', command], { encoding: 'utf8' })
        : null;
    const [output, exit_code] = [`${ran?.stdout ?? ''}${ran?.stderr ?? ''}`, ran?.status ?? 1];
    calls.push(last);
    steps.push({ ...sh(command, output, exit_code), call_id: last.call_id });
    const done = {
      result: null,
      steered: false,
      ...toolResult({ output, exit_code, error: null }),
      ...options.result,
    };
    last = await send<PluginInstruction>({ ...done, op: 'step', turn: at, call_id: last.call_id });
  }
  const byModel = last?.do === 'answer' ? null : (options.model ?? []);
  const model_calls = byModel ? byModel.length + 1 : 0;
  await send(turnEnded(at, { issued: calls.length, model_calls, tokens: model_calls * 400 }));
  const { session_id, platform, sender, cwd } = began;
  const position = test.desk.store.sql('SELECT 1 FROM episodes WHERE session_id = ?').all(session_id).length;
  const facts = { at, session_id, position, platform, sender, cwd, by_reflex: calls.length > 0 };
  saveEpisodes(test.desk, [episode(text, [...steps, ...(byModel ?? [])], { ...facts, ...options.episode })]);
  await test.api.app.refresh();
  return { reply, calls, last, decision: await test.api.routing.why({}) };
}

/** A desk with the skill `time`, a script `log.sh` in the work folder, and a bridge. */
export function routedDesk(test: TestDesk = testDesk()): RoutedDesk {
  const { desk, api, home, work } = test;
  mkdirSync(join(home, 'skills', 'time'), { recursive: true });
  writeFileSync(
    join(home, 'skills', 'time', 'SKILL.md'),
    '---\nname: time\ndescription: Logs time.\n---\nRun log.sh.\n',
  );
  writeFileSync(join(work, 'log.sh'), LOG_SCRIPT, { mode: 0o755 });
  const send = bridgeOn(test);

  const approve: RoutedDesk['approve'] = async (steps = ['./log.sh {{client}}'], rest = {}) => {
    const yaml = reflexYaml(steps, { cwd: work }, { answer: '{{s1.output}}', ...rest });
    await api.app.refresh();
    const reflex = approveReflex(desk, OPERATOR, {
      skill: 'time',
      yaml,
      reason: 'Read it',
      origin: 'operator',
    });
    await api.app.refresh();
    return reflex;
  };
  const remember: RoutedDesk['remember'] = async (count, steps = logTime) => {
    const skills: Episode['skills'] = [{ name: 'time', via: 'skill_view', text_hash: null }];
    const clients = Array.from(
      { length: count },
      (_, index) => ['Acme', 'Birch', 'Cobalt', 'Dune'][index % 4] as string,
    );
    const past = clients.map((client) =>
      episode(`log time for ${client}`, steps(client), { cwd: work, skills, api_calls: 3 }),
    );
    saveEpisodes(desk, past);
    await api.app.refresh();
    await api.outcomes.verdict({ id: past.at(-1)?.id ?? '', outcome: 'success' });
    await api.app.refresh();
  };
  const goLive: RoutedDesk['goLive'] = async (count = 20) => {
    await remember(count);
    await approve();
    await api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
    await api.routing.setSwitch({ on: true });
  };
  return {
    ...test,
    send,
    approve,
    remember,
    goLive,
    turn: (text, options = {}) => playTurn(test, send, text, options),
  };
}
