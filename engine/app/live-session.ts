import { EventPublisher } from '@orpc/server';
import type { DeskEvent } from '../../shared/contract/app.ts';
import type { Home } from '../../shared/home.ts';
import { messageOf, type Problem, Refusal } from '../../shared/reason.ts';
import { keepAskingOpinions } from '../evaluation/daily-opinion.ts';
import { profilesOf } from '../hermes/homes.ts';
import { sendDueMessages } from '../jobs/messages/send.ts';
import { watchPlugin } from '../routing/plugin/watch.ts';
import { jobLosses } from '../review/jobs/unreviewed.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { Indexer } from '../indexing/indexer.ts';
import { chosenHome, chosenHomeOrSample, dataFolder, type LaunchOptions } from './launch.ts';
import type { Session } from './session.ts';

/** The indexer says when it has written, and notices most writes by a command or a bridge. This catches the rest. */
const POLL_MS = 1000;

/** A database that can no longer be read is a change too: the screens ask again, and are told what is wrong. */
function stampOf({ store }: Desk): string {
  try {
    return store.stamp();
  } catch (error) {
    return messageOf(error);
  }
}

interface Open {
  desk: Desk;
  indexer: Indexer;
  stopChecking: () => Promise<void>;
  stopAsking: () => void;
  /** A message that is on its way must be recorded, or it would be sent again. */
  sent: () => Promise<void> | undefined;
}

async function stopWork({ indexer, stopChecking, stopAsking, sent }: Open): Promise<void> {
  stopAsking();
  await Promise.all([indexer.stop(), stopChecking(), sent()]);
}

async function shut(open: Open): Promise<void> {
  await stopWork(open);
  open.desk.store.close();
}

/** The engine behind a window: one open home, watched and indexed, with listeners told of every change. */
export class LiveSession implements Session {
  readonly #dataDir: string;
  readonly #publisher = new EventPublisher<{ event: DeskEvent }>({ maxBufferedEvents: 16 });
  /** Every home opened since launch, so that the operator can go back to it. */
  readonly #visited = new Map<string, Home>();
  readonly #poll: NodeJS.Timeout;
  #open: Open;
  #stamp = '';
  #caughtUp = false;
  #indexerError: string | null = null;

  constructor(launch: LaunchOptions) {
    this.#dataDir = dataFolder(launch);
    this.#open = this.#start(chosenHomeOrSample(launch));
    this.#poll = setInterval(() => this.announce(), POLL_MS);
  }

  desk(): Desk {
    return this.#open.desk;
  }

  refresh(): Promise<void> {
    return this.#open.indexer.refresh();
  }

  homes(): Home[] {
    const all = [...this.#visited.values()].flatMap((home) =>
      home.sample ? [home] : [...profilesOf(home.path), home],
    );
    return [...new Map(all.map((home) => [home.path, home])).values()];
  }

  problems(): Problem[] {
    if (this.#indexerError === null) return [];
    return [{ file: this.desk().dir, message: `Indexing has stopped: ${this.#indexerError}` }];
  }

  hasCaughtUp(): boolean {
    return this.#caughtUp;
  }

  async openHome(path: string): Promise<Home> {
    const home = chosenHome({ home: path, data: this.#dataDir });
    if (home.path === this.desk().home.path) return home;
    const before = this.#open;
    this.#open = this.#start(home);
    this.#publish({ type: 'progress', progress: null });
    this.#publish({ type: 'changed' });
    await shut(before);
    return home;
  }

  async closeHome(path: string): Promise<void> {
    const goes = (home: Home): boolean => [home, ...profilesOf(home.path)].some((each) => each.path === path);
    const other = [...this.#visited.values()].findLast((home) => !goes(home));
    if (!other) throw new Refusal('only_home', 'This is the only home on the list. Open another first.');
    if (goes(this.desk().home)) await this.openHome(other.path);
    for (const home of this.#visited.values()) if (goes(home)) this.#visited.delete(home.path);
    this.#publish({ type: 'changed' });
  }

  async whileClosed(work: () => void): Promise<void> {
    const { desk } = this.#open;
    await stopWork(this.#open);
    // No request may come between the closing and the opening.
    desk.store.close();
    try {
      work();
    } finally {
      this.#open = this.#start(desk.home);
      this.#publish({ type: 'progress', progress: null });
      this.#publish({ type: 'changed' });
    }
  }

  async *events(signal?: AbortSignal): AsyncIterable<DeskEvent> {
    const events = this.#publisher.subscribe('event', { signal });
    // Whatever happened before the listener arrived.
    yield { type: 'changed' };
    yield* events;
  }

  announce(): void {
    const stamp = stampOf(this.desk());
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    this.#publish({ type: 'changed' });
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    await shut(this.#open);
  }

  #publish(event: DeskEvent): void {
    this.#publisher.publish('event', event);
  }

  #start(home: Home): Open {
    const desk = openDesk(this.#dataDir, home);
    this.#visited.set(home.path, home);
    this.#caughtUp = false;
    let sending: Promise<void> | undefined;
    const indexer = new Indexer(
      { dataDir: this.#dataDir, home },
      {
        onProgress: (progress) => {
          this.#publish({ type: 'progress', progress });
          this.announce();
        },
        onWritten: () => this.announce(),
        onPass: (error) => {
          if (desk !== this.desk()) return;
          if (error !== this.#indexerError || !this.#caughtUp) this.#stamp = '';
          this.#caughtUp = true;
          this.#indexerError = error;
          this.announce();
          if (error !== null) return;
          // A failed send is recorded. Anything else is a fault of the database, which the next pass reports.
          sending ??= sendDueMessages(desk, jobLosses)
            .catch(() => {})
            .finally(() => (sending = undefined));
        },
      },
    );
    const stopChecking = watchPlugin(desk, () => this.#publish({ type: 'changed' }));
    return { desk, indexer, stopChecking, stopAsking: keepAskingOpinions(desk), sent: () => sending };
  }
}
