import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Home } from '../../shared/home.ts';
import { Refusal } from '../../shared/reason.ts';
import { refuseOuterFolder } from '../hermes/home-signs.ts';
import { findHome, type HomeChoice } from '../hermes/homes.ts';
import { sampleHome } from '../hermes/sample.ts';
import { installed } from '../install.ts';
import { followMove } from './moved-home.ts';

/** What every host is started with. */
export interface LaunchOptions extends HomeChoice {
  data?: string;
  demo?: boolean;
}

export function dataFolder({ data }: LaunchOptions): string {
  return resolve(data ?? (process.env.REFLEX_DESK_DATA || envPaths('reflex-desk', { suffix: '' }).data));
}

/** The home to open, with its history in place if it has moved. */
export function chosenHome(launch: LaunchOptions): Home {
  const dataDir = dataFolder(launch);
  const sample = (): Home => sampleHome(installed.sample, dataDir, new Date());
  if (launch.demo) return sample();
  const home = findHome(launch);
  const samplePath = join(dataDir, 'sample', 'home');
  if (existsSync(samplePath) && realpathSync(samplePath) === home.path) return sample();
  refuseOuterFolder(home.path);
  followMove(dataDir, home);
  return home;
}

/** For the UI: with no Hermes home on the machine, and none asked for, the sample stands in. */
export function chosenHomeOrSample(launch: LaunchOptions): Home {
  try {
    return chosenHome(launch);
  } catch (error) {
    const asked = launch.home !== undefined || launch.profile !== undefined;
    if (asked || !(error instanceof Refusal)) throw error;
    return chosenHome({ ...launch, demo: true });
  }
}
