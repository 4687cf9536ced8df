import { setTimeout } from 'node:timers/promises';
import { HEALTH_LABELS } from '../shared/contract/plugin.ts';
import type { Home } from '../shared/home.ts';
import { incidentLink, incidentSubject } from '../shared/incident-names.ts';
import { INCIDENT_TITLES } from '../shared/job.ts';
import { needsYou } from '../shared/proposal.ts';
import type { EngineClient } from './engine-host.ts';
import type { TrayState } from './menu.ts';
import { type News, newsOf } from './news.ts';

/** Changes that come together are told together. */
const GATHER_MS = 1500;
/** A proposal nears its expiry with no change to announce it. */
const CLOCK_MS = 5 * 60_000;

export interface TrayStatus {
  home: Home;
  tray: TrayState;
  news: News[];
}

export async function readTrayStatus(client: EngineClient, now: Date): Promise<TrayStatus> {
  const [{ home, indexed }, proposals, alerts, incidents, guard, switches, { state }] = await Promise.all([
    client.app.status(),
    client.inbox.list({}),
    client.app.alerts(),
    client.jobs.incidents({}),
    client.inbox.guard(),
    client.routing.switches(),
    client.plugin.health(),
  ]);
  return {
    home,
    tray: {
      home: home.name,
      waiting: proposals.filter(needsYou).length,
      incidents: incidents
        .filter(({ to }) => to === null)
        .map((incident) => ({
          label: `${incidentSubject(incident)}: ${INCIDENT_TITLES[incident.kind].toLowerCase()}`,
          link: incidentLink(incident),
        })),
      routing: switches.routing,
      plugin: state === 'working' ? undefined : HEALTH_LABELS[state],
    },
    // In a history that is half read, an incident that is long over may look open.
    news: newsOf({ proposals, alerts, incidents: indexed ? incidents : [], guard: guard.on }, now),
  };
}

/** Hands over what the tray and the notifications need whenever it may have changed, until the engine stops. */
export async function followTrayStatus(
  client: EngineClient,
  onStatus: (seen: TrayStatus) => void,
): Promise<void> {
  let gathering = false;
  const look = async (): Promise<void> => {
    if (gathering) return;
    gathering = true;
    await setTimeout(GATHER_MS);
    gathering = false;
    // If the engine has gone, the next one is followed afresh.
    await readTrayStatus(client, new Date()).then(onStatus, () => {});
  };
  const clock = setInterval(() => void look(), CLOCK_MS);
  try {
    for await (const event of await client.app.events()) if (event.type === 'changed') void look();
  } finally {
    clearInterval(clock);
  }
}
