import { type Command, InvalidArgumentError } from 'commander';
import { type Client, directClient } from '../engine/api/client.ts';
import { chosenHome, dataFolder, type LaunchOptions } from '../engine/app/launch.ts';
import { openQuestion } from '../engine/app/moved-home.ts';
import { backUpAfterCommand } from '../engine/store/backups.ts';
import { type Desk, openDesk } from '../engine/store/desk.ts';
import type { Progress } from '../shared/contract/app.ts';
import { Moment } from '../shared/date-range.ts';
import { describeProblem, type Problem } from '../shared/reason.ts';
import { currentActor } from './actor.ts';
import { printable, warn } from './terminal.ts';

/** The options that every command takes. */
export interface Globals extends LaunchOptions {
  json?: boolean;
  days?: number;
}

export interface CommandOutput {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed without it. */
  text: string;
  /** Why the command exits with 1, though it has something to print. */
  failure?: string;
}

export interface CommandContext<Options> {
  api: Client;
  /** For the few commands that hand the desk to another program. Prefer `api`. */
  desk: Desk;
  options: Globals & Options;
}

type Run<Options, Args extends unknown[]> = (
  invocation: CommandContext<Options>,
  ...args: Args
) => Promise<CommandOutput>;
type Action = (this: Command) => Promise<void>;

export function print(output: CommandOutput, options: Globals): void {
  const text = options.json ? JSON.stringify(output.json ?? null, null, 2) : output.text;
  process.stdout.write(`${printable(text)}\n`);
  if (output.failure === undefined) return;
  warn(output.failure);
  process.exitCode = 1;
}

function progressPrinter(): (progress: Progress) => void {
  let printedAt = performance.now();
  return ({ stage, done, total }) => {
    if (performance.now() - printedAt < 1000) return;
    printedAt = performance.now();
    warn(`${stage}: ${done} of ${total}`);
  };
}

function warnOf(problem: Problem): void {
  warn(`warning: ${describeProblem(problem)}`);
}

/** The action of a command that never waits for the index, such as a switch. */
export function immediate<Options = object, Args extends unknown[] = string[]>(
  run: Run<Options, Args>,
): Action {
  return async function () {
    const options = this.optsWithGlobals<Globals & Options>();
    const desk = openDesk(dataFolder(options), chosenHome(options));
    try {
      const question = openQuestion(desk);
      if (question)
        warn(
          `warning: ${question.message} Answer in the app, or with \`reflex-desk moved yes\` or \`moved no\`.`,
        );
      const api = directClient(desk, currentActor(), progressPrinter());
      print(await run({ api, desk, options }, ...(this.processedArgs as Args)), options);
    } finally {
      desk.store.close();
    }
  };
}

/** The action of a command that first brings the index, and the versions of what is on disk, up to date. */
export function indexed<Options = object, Args extends unknown[] = string[]>(
  run: Run<Options, Args>,
): Action {
  return immediate<Options, Args>(async (invocation, ...args) => {
    const { problems } = await invocation.api.app.refresh();
    problems.forEach(warnOf);
    const output = await run(invocation, ...args);
    (await backUpAfterCommand(invocation.desk)).forEach(warnOf);
    return output;
  });
}

/** An option parser for a whole number within limits. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** An option parser for a day, or a time with its zone. */
export function moment(text: string): string {
  if (Moment.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a date such as 2026-01-31.');
}
