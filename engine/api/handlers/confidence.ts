import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const confidence = api.confidence.router({});

export const confidenceStages: Stage[] = [];
