import { messageOf, Refusal } from '../../../shared/reason.ts';
import { type Case, type Needle, Suite } from '../../../shared/suite.ts';
import type { Fault } from '../../reflexes/program/file/fault.ts';
import { type Parsed, parseLocated } from '../../reflexes/program/file/located.ts';
import { compilePattern } from '../../reflexes/program/capture.ts';
import { innerPath } from '../../review/overlay.ts';

type Path = Fault['path'];

function* pathFaults(files: Record<string, unknown> | undefined, at: Path): Generator<Fault> {
  for (const name of Object.keys(files ?? {})) {
    try {
      innerPath(name.replace(/^~/, '/'));
    } catch {
      yield {
        path: [...at, name],
        message: `"${name}" must be a path inside the work folder, with forward slashes.`,
      };
    }
  }
}

function* patternFaults({ expect }: Case, at: Path): Generator<Fault> {
  const needles: Record<string, (Needle | boolean)[] | undefined> = {
    commands_run: expect.commands_run,
    commands_not_run: expect.commands_not_run,
    output_matches: expect.output_matches?.map((matches) => ({ matches })),
    files: Object.values(expect.files ?? {}),
  };
  for (const [field, list = []] of Object.entries(needles)) {
    for (const needle of list) {
      try {
        if (typeof needle === 'object') compilePattern(needle.matches);
      } catch (error) {
        yield {
          path: [...at, field],
          message: `Not an RE2 pattern (it has no look-around or back-references): ${messageOf(error)}.`,
        };
      }
    }
  }
}

function* faultsIn(suite: Suite): Generator<Fault> {
  yield* pathFaults(suite.files, ['files']);
  for (const [index, each] of suite.cases.entries()) {
    const at = ['cases', index];
    if (suite.cases.findIndex(({ name }) => name === each.name) < index)
      yield { path: [...at, 'name'], message: `Another case is named "${each.name}".` };
    if (
      Object.values(each.expect).every(
        (value) => typeof value === 'object' && Object.keys(value).length === 0,
      )
    )
      yield { path: [...at, 'expect'], message: 'A case must expect something, or it could never fail.' };
    yield* pathFaults(each.files, [...at, 'files']);
    yield* pathFaults(each.expect.files, [...at, 'expect', 'files']);
    yield* patternFaults(each, [...at, 'expect']);
  }
}

export function parseSuite(text: string): Parsed<Suite> {
  return parseLocated({ noun: 'suite', fields: 'format and cases', schema: Suite, faultsIn }, text);
}

/** The suite, or a refusal that names the file, the line and the cause. */
export function requireSuite(text: string, fileName: string): Suite {
  const parsed = parseSuite(text);
  if (parsed.ok) return parsed.file;
  const causes = parsed.errors
    .slice(0, 3)
    .map(({ line, message }) => `${fileName}, line ${line}: ${message}`);
  throw new Refusal('bad_suite', causes.join('\n'));
}
