import { settleReflexes } from '../../reflexes/registry/state.ts';
import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const reflexes = api.reflexes.router({});

export const reflexesStages: Stage[] = [{ name: 'Checking reflexes', when: 'every', run: settleReflexes }];
