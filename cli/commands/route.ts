import type { Command } from 'commander';
import { z } from 'zod';
import { fileText } from '../../engine/text/decode.ts';
import { type TriedDecision, TriedRequest } from '../../shared/contract/routing.ts';
import { explain } from '../../shared/explanation.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { indexed } from '../command.ts';
import { table } from '../terminal.ts';

interface RouteOptions {
  batch?: string;
  whatIf?: boolean;
  platform?: string;
  user?: string;
  cwd?: string;
  cronJob?: string;
}

function batchText(file: string): string {
  try {
    return fileText(file === '-' ? 0 : file, { strict: true });
  } catch (error) {
    throw new Refusal('bad_batch', `${file} cannot be read: ${messageOf(error)}`);
  }
}

function readBatch(file: string): TriedRequest[] {
  return batchText(file)
    .split('\n')
    .flatMap((line, index) => {
      try {
        return line.trim() === '' ? [] : [TriedRequest.parse(JSON.parse(line))];
      } catch (error) {
        const cause =
          error instanceof z.ZodError ? z.prettifyError(error).replace(/\s*\n\s*/g, ' ') : messageOf(error);
        throw new Refusal('bad_batch', `${file}, line ${index + 1}: ${cause}`);
      }
    });
}

function batchTable(requests: TriedRequest[], decisions: TriedDecision[]): string {
  return table(
    decisions.map((decision, index) => ({ ...decision, text: requests[index]?.text })),
    [
      { title: 'Request', cell: (row) => row.text, max: 50 },
      { title: 'Route', cell: (row) => row.route },
      { title: 'Reflex', cell: (row) => row.reflex },
      ...(decisions.some(({ run }) => run)
        ? [{ title: 'Run', cell: (row: TriedDecision) => row.run?.state }]
        : []),
      {
        title: 'Why',
        cell: ({ run, reasons }) => run?.answer ?? (run?.detail || reasons[0]?.detail),
        max: 70,
      },
    ],
    'The file holds no requests.',
  );
}

export function routeCommand(program: Command): void {
  program
    .command('route [text]')
    .description('say how a request would be routed; runs nothing and records nothing')
    .option(
      '--batch <file>',
      'JSON Lines of {text, platform?, user?, cwd?, cron_job?, results?, at?}; - for standard input',
    )
    .option(
      '--what-if',
      'as if routing were on, and every candidate that has not failed its back-test were live',
    )
    .option('--platform <name>', 'where it is asked (default: cli)')
    .option('--user <id>', 'the sender on that platform (default: the owner)')
    .option('--cwd <dir>', "the folder that it is asked in (default: the reflex's own)")
    .option('--cron-job <id>', 'the cron job whose prompt it is')
    .hook('preAction', (command) => {
      const hasBatch = command.opts<RouteOptions>().batch !== undefined;
      if (hasBatch === command.args.length > 0) command.error('error: give either a request or --batch FILE');
    })
    .action(
      indexed<RouteOptions, [string | undefined]>(async ({ api, options }, text = '') => {
        const { batch, whatIf, platform, user, cwd, cronJob } = options;
        const given = batch === undefined ? [{ text }] : readBatch(batch);
        const requests = given.map((request) => ({ platform, user, cwd, cron_job: cronJob, ...request }));
        const decisions = await api.routing.route({ requests, what_if: whatIf });
        if (batch === undefined)
          return {
            json: decisions[0],
            text: decisions.map((decision) => explain({ ...decision, run: null })).join(''),
          };
        return { json: decisions, text: options.json ? '' : batchTable(requests, decisions) };
      }),
    );
}
