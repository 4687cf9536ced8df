import { Argument, type Command } from 'commander';
import type { Guard } from '../../shared/guard.ts';
import { plural } from '../../shared/words.ts';
import { immediate } from '../command.ts';

function guardText(guard: Guard): string {
  const mode = (on: boolean): string => (!on ? 'off' : guard.on ? 'on' : 'suggested only');
  return [
    `The guard is ${guard.on ? 'on' : 'off'}.`,
    `Hermes stages skill writes: ${guard.write_approval.skills ? 'yes' : 'no'}; memory writes: ${guard.write_approval.memory ? 'yes' : 'no'}.`,
    `Expiry after ${plural(guard.expire_after_hours, 'hour')}: ${mode(guard.expire)}.`,
    `Rollback of a clearly worse version: ${mode(guard.roll_back)}.`,
  ].join('\n');
}

export function guardCommand(program: Command): void {
  program
    .command('guard')
    .description('show the guard, or switch it')
    .addArgument(new Argument('[switch]').choices(['on', 'off']))
    .action(
      immediate<object, [string | undefined]>(async ({ api }, wanted) => {
        const guard = await (wanted ? api.inbox.switchGuard({ on: wanted === 'on' }) : api.inbox.guard());
        return { json: guard, text: guardText(guard) };
      }),
    );
}
