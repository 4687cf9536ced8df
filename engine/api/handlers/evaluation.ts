import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const evaluation = api.evaluation.router({});

export const evaluationStages: Stage[] = [];
