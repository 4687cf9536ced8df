import { existsSync } from 'node:fs';
import { join } from 'node:path';

// Bundled, every module is in dist/node; from source, this one is in engine/.
const beside = join(import.meta.dirname, '..');
const dist = existsSync(join(beside, 'node')) ? beside : join(beside, 'dist');

/** Where the build put each thing that the engine and its hosts need at run time. */
export const installed = {
  command: join(dist, 'node', 'cli.js'),
  worker: join(dist, 'node', 'worker.js'),
  reader: join(dist, 'node', 'reader.js'),
  renderer: join(dist, 'renderer'),
  plugin: join(dist, 'plugin'),
  sample: join(dist, 'sample'),
  wording: join(dist, 'wording'),
  icons: join(dist, 'icons'),
};
