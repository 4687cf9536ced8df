import { directClient } from '../../../engine/api/client.ts';
import type { Reflex } from '../../../engine/reflexes/registry/reflexes.ts';
import { approveReflex, checkReflexApproval } from '../../../engine/review/reflex/approval.ts';
import { type Asked, askedInTurn } from '../../../engine/routing/asked.ts';
import { type Desk, openDesk } from '../../../engine/store/desk.ts';
import { type History, historyOf } from '../../lifelike/history.ts';
import { addHistories } from '../../lifelike/home.ts';
import { RADIO_STATION } from '../../lifelike/radio-station.ts';
import { scratchHome } from '../../support/homes.ts';
import { known } from '../many-reflexes.ts';
import type { Figure } from '../scale/figure.ts';
import { approveMany, chatLoad, type Load, makeLive, OPERATOR, timeRouting } from '../scale/routing.ts';

const REQUESTS = 1000;

async function approveMined(desk: Desk): Promise<Reflex[]> {
  const api = directClient(desk, OPERATOR);
  await api.app.refresh();
  return (await api.candidates.list())
    .filter((draft) => checkReflexApproval(desk, draft).length === 0)
    .map(({ skill, yaml }) =>
      approveReflex(desk, OPERATOR, { skill, yaml, reason: 'Benchmark', origin: 'operator' }),
    );
}

/** The jobs' messages whole, read as the bridge reads them. */
function cronLoad(desk: Desk, histories: History[], mined: Reflex[]): Load {
  const served = histories.filter(({ id }) => mined.some(({ file }) => file.when.scope.cron_job === id));
  const turns = served.flatMap(({ id, runs }) =>
    runs
      .filter(({ occasion }) => occasion.prompt === runs.at(-1)?.occasion.prompt && !occasion.news)
      .map(({ message, occasion }) => ({
        op: 'turn' as const,
        turn: id,
        session_id: `cron_${id}_20261225_120000`,
        message,
        platform: 'cron',
        sender: null,
        session_key: '',
        cwd: occasion.workdir,
        review: false,
      })),
  );
  return {
    work: `routing, the runs of ${served.length} cron jobs`,
    requests: turns.map((turn) => () => askedInTurn(desk, turn) as Asked),
    fitting: turns.length,
    hints: false,
  };
}

/** Among a thousand live reflexes for chats, and those mined from the radio station's jobs. */
export async function measureRoutingWithJobs(): Promise<Figure[]> {
  const { home, work, data, remove } = scratchHome();
  const setting = { seed: 1, end: new Date(), workdir: work, outages: true };
  const histories = RADIO_STATION.map((job) => historyOf(job, setting));
  addHistories(home, histories);
  const desk = openDesk(data, { name: 'default', path: home, sample: false });
  try {
    const mined = await approveMined(desk);
    const approved = [...approveMany(desk, work), ...mined];
    makeLive(desk, approved);
    const nearMisses = known.slice(0, REQUESTS).map((text) => `${text} but check with me first`);
    return [chatLoad(desk, work, nearMisses, false), cronLoad(desk, histories, mined)].map((load) =>
      timeRouting(desk, approved, load),
    );
  } finally {
    desk.store.close();
    remove();
  }
}
