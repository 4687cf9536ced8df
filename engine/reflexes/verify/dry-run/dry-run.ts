import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { DryRun, DryRunRequest } from '../../../../shared/contract/reflexes.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { type Reason, Refusal } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { newValueReason } from '../../../../shared/reflex/new-values.ts';
import { ASKS_FIRST } from '../../../../shared/reflex/wording.ts';
import { readConfig } from '../../../hermes/config.ts';
import { KEY_FILES } from '../../../hermes/layout.ts';
import type { FileChange } from '../../../sandbox/changes.ts';
import { isWithin } from '../../../sandbox/host.ts';
import { MAX_CHANGES, openSandbox } from '../../../sandbox/sandbox.ts';
import type { Desk } from '../../../store/desk.ts';
import { maskSecrets } from '../../../text/secrets.ts';
import { circumstancesOf, timeZoneOf } from '../backtest/history.ts';
import { seenInHistory } from '../backtest/job-runs.ts';
import { relocated } from '../../program/file/relocate.ts';
import { isFolder, localPath, lostFolder } from '../../folder.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { valuesToConfirm } from '../../match/new-values.ts';
import type { LearnedLookup } from '../../registry/learned-values.ts';
import { scriptsCalled } from '../../registry/scripts.ts';
import { needsFolder } from '../../program/pin.ts';
import type { Start } from '../../program/interpreter.ts';
import { planSteps } from '../../program/plan.ts';
import { startingValues } from '../../program/render.ts';
import { notRun, playDryRun } from './play.ts';
import { runInSandbox } from './tools.ts';

/** A reflex to try, approved or not. */
export interface Trial {
  file: ReflexFile;
  skillDir: string;
  /** For an approved reflex: what its slots have learned. */
  learned?: LearnedLookup;
  /** The latest few that it was learned from, newest first. */
  episodes: Episode[];
  /** Stands in while the reflex has no folder of its own. */
  likelyFolder?: string;
}

export function exampleRequest({ file, episodes }: Trial, now: Date): string | null {
  const matcher = buildMatcher([{ file }]);
  const literal = Object.keys(file.slots).length === 0 ? file.when.requests : [];
  return (
    [...episodes.map(({ request }) => request), ...literal].find(
      (text) => matcher.match(text, { now }).fit,
    ) ?? null
  );
}

function requireFolder(file: ReflexFile, folder: string | null): void {
  if (!file.steps.some(needsFolder) || (folder && isFolder(folder))) return;
  const cause = folder
    ? `The folder ${folder} does not exist on this machine`
    : 'This reflex has no folder, since cron and chat sessions record none';
  throw new Refusal(
    'no_folder',
    `${cause}, so nothing was run. Choose its folder in the review.`,
    'Or give --cwd DIR.',
  );
}

function shownChange(change: FileChange, folder: string | null): FileChange {
  const path =
    folder && isWithin(folder, change.path)
      ? relative(folder, change.path).replaceAll(sep, '/')
      : change.path;
  return {
    ...change,
    path,
    before: change.before && maskSecrets(change.before),
    after: change.after && maskSecrets(change.after),
  };
}

function notesOn(desk: Desk, run: Pick<DryRun, 'steps' | 'changes' | 'reason'>, network: boolean): string[] {
  const backend = readConfig(desk.home.path).terminalBackend;
  const last = run.steps.findLast(({ ran }) => ran);
  const offline = !network && run.reason && last?.effects.some(({ kind }) => kind === 'network');
  const unseen =
    run.reason && /no such file|not found|read-only file system/i.test(`${last?.output} ${last?.note}`);
  return [
    unseen &&
      "The sandbox holds only the reflex's folder, its skill and your programs. Hermes would see your other files too.",
    network && 'The network was allowed: whatever the steps sent was real.',
    offline && 'That step uses the network, which the sandbox lacks unless you allow it.',
    backend !== 'local' && `Hermes runs commands on its ${backend} backend; the dry-run used this machine.`,
    run.changes.length === MAX_CHANGES && `Only the first ${MAX_CHANGES} changes are listed.`,
  ].filter((note) => typeof note === 'string');
}

async function runSteps(
  desk: Desk,
  trial: Trial,
  start: Start,
  folder: string | null,
  network: boolean,
): Promise<Partial<DryRun>> {
  const { file, skillDir, episodes } = trial;
  requireFolder(file, folder);
  const cwd = folder && isFolder(folder) ? realpathSync(folder) : null;
  const sandbox = await openSandbox({
    folders: [...(cwd ? [cwd] : []), ...(isFolder(skillDir) ? [skillDir] : [])],
    readOnly: scriptsCalled(file, skillDir),
    hidden: [desk.dataDir, ...KEY_FILES.map((name) => join(desk.home.path, name))],
    network,
  });
  try {
    const played = await playDryRun(file, start, {
      run: (call) => runInSandbox(sandbox, call, cwd ?? '/'),
      recorded: episodes.flatMap((episode) => episode.steps),
    });
    const changes = (await sandbox.changes()).map((change) => shownChange(change, cwd));
    return {
      ok: played.reason === null,
      reason: played.reason && { ...played.reason, detail: maskSecrets(played.reason.detail) },
      steps: played.steps.map((step) => ({ ...step, output: maskSecrets(step.output) })),
      answer: played.answer && maskSecrets(played.answer),
      branch: played.branch,
      line: played.line && maskSecrets(played.line),
      changes,
      sandbox: sandbox.kind,
      notes: notesOn(desk, { ...played, changes }, network),
    };
  } finally {
    await sandbox.close();
  }
}

/** The plan for a request and, with `run`, what its steps do in a sandbox. The real files are never touched. */
export async function dryRun(
  desk: Desk,
  given: Trial,
  options: Omit<DryRunRequest, 'id' | 'yaml'>,
): Promise<DryRun> {
  const { when } = given.file;
  const chosen = options.cwd ?? given.likelyFolder;
  const file = chosen ? relocated(given.file, chosen, lostFolder(desk)) : given.file;
  const { cwd } = file.when.scope;
  const folder = cwd ? localPath(cwd) : null;
  const now = desk.now();
  const empty: DryRun = {
    ok: true,
    reason: null,
    slots: {},
    steps: [],
    changes: [],
    answer: null,
    branch: null,
    line: null,
    folder,
    sandbox: null,
    notes: chosen && !options.cwd ? [`It has no folder yet, so this dry-run uses ${chosen}.`] : [],
  };
  const failed = (run: DryRun, reason: Reason): DryRun => ({ ...run, ok: false, reason });

  const request = options.request ?? exampleRequest(given, now);
  if (request === null)
    return failed(empty, { code: 'no_request', detail: `Give a request, such as "${when.requests[0]}".` });
  const { fit, reasons } = buildMatcher([{ file, learned: given.learned }], circumstancesOf(desk)).match(
    request,
    { now },
  );
  if (!fit)
    return failed(empty, {
      code: reasons[0]?.code ?? 'no_match',
      detail: `It would not fire. ${reasons.map(({ detail }) => detail).join(' ')}`,
    });

  const surroundings = { skillDir: given.skillDir, timeZone: timeZoneOf(desk) };
  const planned = planSteps(file, fit.slots, now, surroundings);
  if (!planned.ok) return failed({ ...empty, slots: fit.slots }, planned.reason);
  const asks = valuesToConfirm(file.slots, fit.slots).map((value) => `${ASKS_FIRST}: ${value} is new.`);
  const plan = {
    ...empty,
    notes: [...empty.notes, ...asks, ...(fit.unknown.length > 0 ? [newValueReason(fit.unknown).detail] : [])],
    slots: fit.slots,
    new_values: fit.unknown.length > 0 ? fit.unknown : undefined,
    steps: file.steps.map((step, at) => notRun(step.id, planned.steps[at] ?? step)),
  };
  if (!options.run) return plan;
  const inputs =
    given.episodes.find((episode) => !episode.inputs.some((input) => input.failed))?.inputs ?? [];
  if (inputs.length > 0) plan.notes.push("What comes before the job's prompt is taken from a past run.");
  const start: Start = {
    values: startingValues(file, fit.slots, now, surroundings),
    inputs,
    now,
    timeZone: surroundings.timeZone,
    last: seenInHistory(desk, file, { before: inputs.length > 0 ? given.episodes[0]?.at : undefined }),
  };
  try {
    const run = await runSteps(desk, { ...given, file }, start, folder, options.network ?? false);
    return { ...plan, ...run, notes: [...plan.notes, ...(run.notes ?? [])] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return failed(plan, { code: error.code, detail: error.message });
  }
}
