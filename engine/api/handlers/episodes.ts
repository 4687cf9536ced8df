import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const episodes = api.episodes.router({});

export const episodesStages: Stage[] = [];
