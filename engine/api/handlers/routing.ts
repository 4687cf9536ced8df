import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const routing = api.routing.router({});

export const routingStages: Stage[] = [];
