import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const inbox = api.inbox.router({});

export const inboxStages: Stage[] = [];
