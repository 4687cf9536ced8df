import { diffChars } from 'diff';

/** `at` counts bytes of the original. The texts have one character for each byte, so that any file comes back exactly. */
export type Splice = [at: number, removed: string, inserted: string];

/** What makes `after` of `before`, without any of the bytes that they share. */
export function splicesBetween(before: Buffer, after: Buffer): Splice[] {
  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of diffChars(before.toString('latin1'), after.toString('latin1'))) {
    if (added) splices.push([at, '', value]);
    else if (removed) splices.push([at, value, '']);
    if (!added) at += value.length;
  }
  return splices;
}

export function spliced(bytes: Buffer, splices: Splice[]): Buffer {
  const parts: Buffer[] = [];
  let from = 0;
  for (const [at, removed, inserted] of splices) {
    parts.push(bytes.subarray(from, at), Buffer.from(inserted, 'latin1'));
    from = at + removed.length;
  }
  return Buffer.concat([...parts, bytes.subarray(from)]);
}

export function inverse(splices: Splice[]): Splice[] {
  let shift = 0;
  return splices.map(([at, removed, inserted]) => {
    const back: Splice = [at + shift, inserted, removed];
    shift += inserted.length - removed.length;
    return back;
  });
}
