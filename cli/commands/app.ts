import type { Command } from 'commander';
import { chosenHome } from '../../engine/app/launch.ts';
import { LiveSession } from '../../engine/app/live-session.ts';
import { profilesOf } from '../../engine/hermes/homes.ts';
import { currentActor } from '../actor.ts';
import { type Globals, print, wholeNumber } from '../command.ts';
import { hasDisplay, runDesktop } from '../desktop.ts';
import { table, warn } from '../terminal.ts';

async function serveUntilStopped(options: Globals, port: number): Promise<string> {
  const session = new LiveSession(options);
  // No other command should wait for a web server to load.
  const { serve } = await import('../serve/server.ts');
  const server = await serve({ session, actor: currentActor() }, port).catch(async (error: unknown) => {
    await session.close();
    throw error;
  });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      server.close();
      void session.close().finally(() => process.exit());
    });
  }
  const { home } = session.desk();
  warn(home.sample ? 'Showing the sample home. Pass --home DIR to open yours.' : `Watching ${home.path}`);
  process.stdout.write(`${options.json ? JSON.stringify({ url: server.url }) : server.url}\n`);
  return server.url;
}

async function openApp(this: Command): Promise<void> {
  const [unknown] = this.args;
  if (unknown !== undefined) this.error(`error: unknown command '${unknown}'. See reflex-desk --help.`);
  const options = this.opts<Globals>();
  const obstacle = await runDesktop(options, currentActor());
  if (obstacle === null) return;
  warn(`The desktop window cannot open (${obstacle}), so the same UI is served for your browser.`);
  const url = await serveUntilStopped(options, 0);
  // The address is already printed, so a missing browser costs nothing.
  if (hasDisplay()) await (await import('open')).default(url).catch(() => {});
}

export function appCommands(program: Command): void {
  program
    .command('serve')
    .description('run the UI on 127.0.0.1 and print its URL')
    .option('--port <n>', 'the port (default: any free one)', wholeNumber(0, 65_535))
    .action(async function (this: Command) {
      const options = this.optsWithGlobals<Globals & { port?: number }>();
      await serveUntilStopped(options, options.port ?? 0);
    });

  program
    .command('homes')
    .description('list the home and its profiles')
    .action(function (this: Command) {
      const options = this.optsWithGlobals<Globals>();
      const current = chosenHome(options);
      const homes = profilesOf(current.path).map(({ name, path }) => ({
        name: path === current.path ? current.name : name,
        path,
        current: path === current.path,
      }));
      const text = table(
        homes,
        [
          { title: 'profile', cell: (home) => (home.current ? `${home.name} *` : home.name) },
          { title: 'folder', cell: (home) => home.path },
        ],
        'No home.',
      );
      print({ json: homes, text }, options);
    });

  program.action(openApp);
}
