// A desk that is killed at work: node --import tsx killed-desk.ts HOME DATA TASK NTH [PROPOSAL]
import { directClient } from '../../engine/api/client.ts';
import { Database } from '../../engine/sqlite.ts';
import { openDesk } from '../../engine/store/desk.ts';
import { approve } from '../../engine/review/decide.ts';
import { NOW } from './homes.ts';
import { stageTwoFiles } from './staged-files.ts';
import { withFault } from './faults.ts';

const [home = '', data = '', task = '', nth = '', proposal = ''] = process.argv.slice(2);
const operator = { kind: 'operator', name: 'op' } as const;
const open = (): ReturnType<typeof openDesk> =>
  openDesk(data, { name: 'default', path: home, sample: false }, () => NOW);
const die = (): void => void process.kill(process.pid, 'SIGKILL');

/** Null until the task is under way. */
let commits: number | null = null;
let depth = 0;

const real = Reflect.get(Database.prototype, 'transaction');
function transaction(this: Database, work: (...args: unknown[]) => unknown): unknown {
  const written = (): unknown =>
    this.prepare("SELECT total_changes() || ':' || user_version FROM pragma_user_version").pluck().get();
  return real.call(this, (...args: unknown[]) => {
    if (commits === null || depth > 0) return work(...args);
    const before = written();
    depth++;
    try {
      const result = work(...args);
      if (written() !== before && ++commits === Number(nth)) die();
      return result;
    } finally {
      depth--;
    }
  });
}
Object.assign(Database.prototype, { transaction });

/** Dies with the `nth` outermost transaction that has something to commit done, but not committed. */
function dieBeforeCommit(): void {
  commits = 0;
}

const TASKS: Record<string, () => unknown> = {
  migrate() {
    dieBeforeCommit();
    open();
  },
  index() {
    const api = directClient(open(), operator);
    dieBeforeCommit();
    return api.app.refresh();
  },
  'approve, among its file changes'() {
    const desk = open();
    withFault(Number(nth), die, () => approve(desk, operator, proposal));
  },
  'approve, among its commits'() {
    const desk = open();
    dieBeforeCommit();
    approve(desk, operator, proposal);
  },
  async soak() {
    process.send?.('starting');
    const api = directClient(open(), operator);
    for (;;) {
      await api.app.refresh();
      const [staged] = (await api.inbox.list({})).filter(({ subject }) => subject === 'notes');
      const { versions } = await api.versions.history({ subject: 'notes' });
      if (versions.length % 2 === 0) await api.versions.rollback({ subject: 'notes', reason: 'Again' });
      else if (staged) await api.inbox.approve({ id: staged.id });
      else stageTwoFiles(home, `p${versions.length}`);
      process.send?.('working');
    }
  },
};

await TASKS[task]?.();
