import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// Importing it would load its streams and promises too.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = process.getBuiltinModule('node:fs');

/** In a longer run V8 throws away the compiled code of what ran at the start. */
const LONGEST_LESSON_MS = 5000;

interface Header {
  /** Checksums. V8 checks no more than the length of a source, and nothing of the code. */
  source: number;
  code: number;
  /** The uses for which the code has been compiled. */
  lessons: string[];
}

function readCache(file: string, source: number): { lessons: string[]; code: Buffer } | undefined {
  try {
    const bytes = readFileSync(file);
    const end = bytes.indexOf('\n');
    const [header, code] = [JSON.parse(bytes.toString('utf8', 0, end)) as Header, bytes.subarray(end + 1)];
    return header.source === source && header.code === crc32(code)
      ? { lessons: header.lessons, code }
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, header: Omit<Header, 'code'>, code: Buffer): void {
  const line = Buffer.from(`${JSON.stringify({ ...header, code: crc32(code) })}\n`);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Two commands may write it at once. The checksum then fails, and a later one writes it again.
    writeFileSync(`${file}.part`, Buffer.concat([line, code]), { mode: 0o600 });
    renameSync(`${file}.part`, file);
  } catch {
    // Without a cache, commands only start more slowly.
  }
}

export interface Loaded {
  exports: unknown;
  /** Keeps what has been compiled so far, unless a run of this name has done so already. */
  keep(lesson: string): void;
}

/**
 * Runs a CommonJS bundle from compiled code that is kept in `folder`: compiling takes longer than most commands do.
 * Node's own compile cache needs Node 22, and leaves out the functions that are compiled when first called.
 */
export function loadCached(path: string, folder: string): Loaded {
  const bytes = readFileSync(path);
  const [file, source] = [join(folder, `commands-${process.arch}-${process.versions.v8}`), crc32(bytes)];
  const cache = readCache(file, source);
  const script = new Script(
    `(function(exports,require,module,__filename,__dirname){${bytes.toString()}\n})`,
    {
      filename: path,
      cachedData: cache?.code,
    },
  );
  const lessons = cache && !script.cachedDataRejected ? cache.lessons : [];
  const module = { exports: {} };
  const run = script.runInThisContext() as (...args: unknown[]) => void;
  run(module.exports, createRequire(path), module, path, dirname(path));
  return {
    exports: module.exports,
    keep(lesson) {
      if (!lessons.includes(lesson) && performance.now() < LONGEST_LESSON_MS)
        writeCache(file, { source, lessons: [...lessons, lesson] }, script.createCachedData());
    },
  };
}
