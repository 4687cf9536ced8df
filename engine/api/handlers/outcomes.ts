import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const outcomes = api.outcomes.router({});

export const outcomesStages: Stage[] = [];
