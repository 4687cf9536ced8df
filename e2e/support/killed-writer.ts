// A process that writes to a home until it is killed: node --import tsx killed-writer.ts HOME DATA TASK NTH
import { openDesk } from '../../engine/store/desk.ts';
import { historyOf } from '../../engine/versions/history.ts';
import { rollback, rollbackBatch } from '../../engine/versions/rollback.ts';
import { scanHome } from '../../engine/versions/scan.ts';
import { findSubject } from '../../engine/versions/subjects.ts';
import { writeHome } from '../../engine/versions/write.ts';
import { THE_DESK } from '../../shared/actor.ts';
import { withFault } from './faults.ts';

const [home = '', data = '', task = '', nth = ''] = process.argv.slice(2);
const desk = openDesk(data, { name: 'default', path: home, sample: false });
const die = (): void => void process.kill(process.pid, 'SIGKILL');
const subject = findSubject(desk, 'a');
const history = historyOf(desk, subject);
const options = { reason: 'test', alsoCommit: nth === 'commit' ? die : undefined };

const TASKS: Record<string, () => void> = {
  write() {
    const changes = [{ subject: subject.id, base: subject.snapshot, next: history[0]?.snapshot ?? null }];
    writeHome(desk, THE_DESK, { ...options, changes, action: 'approve', origin: 'test' });
  },
  batch: () => rollbackBatch(desk, THE_DESK, history.at(-1)?.batch ?? '', options),
  recover: () => scanHome(desk),
  soak() {
    for (;;) {
      rollback(desk, THE_DESK, subject, options);
      process.send?.('writing');
    }
  },
};

withFault(Number(nth), die, () => TASKS[task]?.());
