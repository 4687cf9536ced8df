import { chmodSync, cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import { addStudioJobs } from '../e2e/sample/jobs.ts';
import { writeModels } from '../engine/outcomes/wording/models.ts';

const at = (path: string): string => join(import.meta.dirname, '..', path);

function node(input: Record<string, string>, format: 'es' | 'cjs', licenses?: string): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', 'better-sqlite3'] },
    build: {
      outDir: at('dist/node'),
      emptyOutDir: format === 'es',
      target: 'node20',
      license: licenses !== undefined && { fileName: licenses },
      rolldownOptions: {
        input,
        output: {
          format,
          ...(format === 'cjs' && { codeSplitting: false }),
          // Every command parses the bundle, half of which would be comments. Names stay, for stack traces.
          minify: { compress: false, mangle: false },
          comments: false,
          // Vite would turn each `const` into a `var`, which V8 must read again at every turn of a loop.
          topLevelVar: false,
          entryFileNames: format === 'es' ? '[name].js' : '[name].cjs',
          chunkFileNames: '[name]-[hash].js',
        },
      },
    },
  };
}

/** Puts what is shipped but not bundled where `engine/install.ts` looks for it. */
function shippedFiles(): Plugin {
  const filter = (path: string): boolean => !['truth.json', '__pycache__'].includes(basename(path));
  const copies = {
    plugin: 'plugin',
    'build/icons': 'icons',
    'e2e/homes/v0.19.0': 'sample/home',
    'e2e/studio-work': 'sample/work',
    'e2e/sample/home': 'sample/home',
    'e2e/sample/work': 'sample/work',
  };
  return {
    name: 'shipped-files',
    applyToEnvironment: ({ name }) => name === 'node',
    writeBundle() {
      for (const [from, to] of Object.entries(copies))
        cpSync(at(from), at(`dist/${to}`), { recursive: true, filter });
      addStudioJobs(at('dist/sample/home'));
      writeModels(at('dist/wording'));
      chmodSync(at('dist/node/cli.js'), 0o755);
    },
  };
}

export default defineConfig({
  root: at('renderer'),
  base: './',
  cacheDir: at('.cache/vite'),
  plugins: [react(), shippedFiles()],
  worker: { format: 'es' },
  builder: {
    // `--mode commands` leaves out the UI, for a quick build while working on the engine.
    async buildApp(builder) {
      for (const [name, environment] of Object.entries(builder.environments)) {
        if (name !== 'client' || builder.config.mode !== 'commands') await builder.build(environment);
      }
    },
  },
  environments: {
    // Fonts are files, not data URLs, which the content security policy refuses.
    client: {
      build: {
        outDir: at('dist/renderer'),
        emptyOutDir: true,
        assetsInlineLimit: 0,
        reportCompressedSize: false,
      },
    },
    node: node(
      {
        cli: at('cli/index.ts'),
        worker: at('engine/indexing/worker.ts'),
        reader: at('engine/indexing/reader.ts'),
        main: at('electron/main.ts'),
        engine: at('electron/engine-process.ts'),
      },
      'es',
      'LICENSES.md',
    ),
    // A sandboxed preload script cannot be a module.
    preload: node({ preload: at('electron/preload.ts') }, 'cjs'),
  },
});
