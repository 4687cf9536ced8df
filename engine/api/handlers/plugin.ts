import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const plugin = api.plugin.router({});

export const pluginStages: Stage[] = [];
