import { candidatesStages } from './handlers/candidates.ts';
import { confidenceStages } from './handlers/confidence.ts';
import { episodesStages } from './handlers/episodes.ts';
import { inboxStages } from './handlers/inbox.ts';
import { judgingStage } from './handlers/outcomes.ts';
import { pluginStages } from './handlers/plugin.ts';
import { reflexesStages } from './handlers/reflexes.ts';
import { routingStages } from './handlers/routing.ts';
import { provenanceStages, versionsStages } from './handlers/versions.ts';
import type { Stage } from './stage.ts';

/** What a new turn needs to reach the screen. */
export const JUDGING: Stage[] = [...versionsStages, ...episodesStages, ...provenanceStages, judgingStage];
export const FOLLOWING: Stage[] = [
  ...candidatesStages,
  ...reflexesStages,
  ...inboxStages,
  ...routingStages,
  ...pluginStages,
];
export const STAGES = [...JUDGING, ...confidenceStages, ...FOLLOWING];
