import { scanHome } from '../../versions/scan.ts';
import { api } from '../procedure.ts';
import type { Stage } from '../stage.ts';

export const versions = api.versions.router({});

export const versionsStages: Stage[] = [
  { name: 'Reading skills', when: 'every', run: (desk) => ({ problems: scanHome(desk) }) },
];
