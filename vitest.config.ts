import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    include: ['{shared,engine,cli,electron,renderer,e2e,build}/**/*.test.ts'],
    setupFiles: ['e2e/support/setup.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
