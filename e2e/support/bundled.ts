import { join } from 'node:path';
import { build } from 'vite';
import { E2E } from './homes.ts';

/** Bundles a script of this folder, for a test that starts it many times: from source, starting is most of its time. */
export async function bundled(script: string): Promise<string> {
  // One folder below the root, as `engine/install.ts` expects.
  const outDir = join(E2E, '../.cache');
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(E2E, `support/${script}.ts`),
      outDir,
      emptyOutDir: false,
      target: 'node20',
      rolldownOptions: { output: { entryFileNames: `${script}.js`, codeSplitting: false, comments: false } },
    },
  });
  return join(outDir, `${script}.js`);
}
