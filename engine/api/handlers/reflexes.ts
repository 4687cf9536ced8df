import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const reflexes = api.reflexes.router({});

export const reflexesStages: Stage[] = [];
