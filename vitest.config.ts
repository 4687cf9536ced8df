import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    // Many tests wait for a process or the disk, so one more than the cores keeps them all busy.
    maxWorkers: availableParallelism() + 1,
    setupFiles: ['e2e/support/setup.ts'],
    restoreMocks: true,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: ['{shared,engine,cli,renderer,e2e,build}/**/*.test.ts'],
          // Loading the engine anew for each file would take a fifth of the time.
          isolate: false,
        },
      },
      // These replace Electron with a mock, which other files must not see.
      { extends: true, test: { name: 'electron', include: ['electron/**/*.test.ts'] } },
    ],
  },
});
