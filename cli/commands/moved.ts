import { Argument, type Command } from 'commander';
import { chosenHome, dataFolder } from '../../engine/app/launch.ts';
import { confirmMove, denyMove } from '../../engine/app/moved-home.ts';
import { currentActor } from '../actor.ts';
import { type Globals, print } from '../command.ts';

export function movedCommand(program: Command): void {
  program
    .command('moved')
    .description('say whether this home has moved here, and so should have its earlier history')
    .addArgument(new Argument('<answer>').choices(['yes', 'no']))
    .option('--from <path>', 'where it was, if the desk has not asked')
    .action(function (this: Command, answer: string) {
      const options = this.optsWithGlobals<Globals & { from?: string }>();
      const [dataDir, home] = [dataFolder(options), chosenHome(options)];
      if (answer === 'no') {
        denyMove(dataDir, home, currentActor());
        return print({ json: { moved: false }, text: 'This home keeps a history of its own.' }, options);
      }
      const set_aside = confirmMove(dataDir, home, currentActor(), options.from);
      const text = `The home has its earlier history. What the desk had kept at the new path is in ${set_aside}.`;
      print({ json: { moved: true, set_aside }, text }, options);
    });
}
