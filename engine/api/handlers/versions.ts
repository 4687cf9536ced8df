import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const versions = api.versions.router({});

export const versionsStages: Stage[] = [];
