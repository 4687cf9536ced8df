import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const candidates = api.candidates.router({});

export const candidatesStages: Stage[] = [];
