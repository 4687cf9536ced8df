import { groupBy } from '../../shared/group-by.ts';
import { cueFinder, type CueMatch } from './cues.ts';
import { assignedTo } from './secrets/assignments.ts';
import { isSecretOf, NAME_CUES, nameAt } from './secrets/names.ts';
import { PLACE_SEARCHES } from './secrets/places.ts';
import { saidOf } from './secrets/prose.ts';
import { TOKEN_SEARCHES } from './secrets/tokens.ts';
import { MASK, type SecretSearch, type Span } from './secrets/values.ts';

export { MASK };

const NAMED: SecretSearch = {
  cues: NAME_CUES,
  *find(text, places) {
    let through = 0;
    for (const at of places) {
      const name = at < through ? null : nameAt(text, at);
      if (!name) continue;
      const value = assignedTo(text, name);
      // A value may hold another name (`token=a?key=b`), but a long run is not searched again and again.
      through = value && value.end - value.start > 500 ? value.end : name.end;
      yield* value ? [value] : saidOf(text, name);
    }
  },
};

const uses = [...TOKEN_SEARCHES, ...PLACE_SEARCHES, NAMED].flatMap((search) =>
  search.cues.map((cue) => ({ cue: cue.toLowerCase(), search })),
);
const usesOf = groupBy(uses, ({ cue }) => cue);
const cues = [...usesOf.keys()];
const longCuesIn = cueFinder(cues.filter(({ length }) => length > 2));
/** Words of two characters, in Chinese and Korean. */
const SHORT_CUES = new RegExp(cues.filter(({ length }) => length <= 2).join('|'), 'g');

function cuesIn(text: string): CueMatch[] {
  const found = longCuesIn(text);
  if (!SHORT_CUES.test(text)) return found;
  SHORT_CUES.lastIndex = 0;
  for (const { 0: cue, index } of text.matchAll(SHORT_CUES)) found.push({ cue, at: index });
  return found.sort((a, b) => a.at - b.at);
}

/** Where a text holds keys, tokens and passwords, in order and without overlaps. */
export function findSecrets(text: string): Span[] {
  const sightings = cuesIn(text);
  if (sightings.length === 0) return [];
  const called = new Map<SecretSearch, number[]>();
  for (const { cue, at } of sightings)
    for (const { search } of usesOf.get(cue) ?? []) {
      if (!called.has(search)) called.set(search, []);
      called.get(search)?.push(at);
    }
  const found = [...called].flatMap(([search, places]) => [...search.find(text, places)]);
  const secrets: Span[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = secrets.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else secrets.push(secret);
  }
  return secrets;
}

export function maskSecrets(text: string): string {
  if (text.length < 6) return text;
  let masked = '';
  let from = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(from, start) + MASK;
    from = end;
  }
  return from === 0 ? text : masked + text.slice(from);
}

/** Whether the text speaks of a password, a token or a key, with or without giving it. */
export function namesASecret(text: string): boolean {
  return cuesIn(text).some(({ at }) => nameAt(text, at)?.kind.startsWith('maybe') === false);
}

/** For structured data, where only the field's name gives a secret away. */
export function isSecretField(field: string, value: string): boolean {
  return cuesIn(field).some(({ at }) => {
    const name = nameAt(field, at);
    if (name?.end !== field.length) return false;
    return /^(?:(?:set-)?cookie|authorization)$/i.test(field)
      ? findSecrets(`${field}: ${value}`).length > 0
      : isSecretOf(name, value);
  });
}
