import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    include: ['{shared,engine,cli,electron,renderer,e2e,build}/**/*.test.ts'],
    // By default one core is left idle, which on two cores doubles the time.
    maxWorkers: '100%',
    setupFiles: ['e2e/support/setup.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
