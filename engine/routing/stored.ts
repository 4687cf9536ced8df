import type { Seen } from '../../shared/reflex/checks.ts';
import type { Desk } from '../store/desk.ts';
import { KnownSecrets } from '../text/known-secrets.ts';
import { findSecrets, maskSecrets } from '../text/secrets.ts';

const MAX_REQUEST_CHARACTERS = 4000;

/** A request as the log of decisions keeps it. */
export function storedRequest(request: string): string {
  return maskSecrets(request.slice(0, 2 * MAX_REQUEST_CHARACTERS)).slice(0, MAX_REQUEST_CHARACTERS);
}

const REQUESTS_REMEMBERED = 100;
const secretsSaid = new WeakMap<Desk, Map<number, KnownSecrets>>();

/** A slot may take a secret out of the words that gave it away. This is held in memory only, for the decision's run. */
export function noteSecrets(desk: Desk, seq: number, known: KnownSecrets): void {
  if (known.isEmpty) return;
  const recent = secretsSaid.get(desk) ?? new Map<number, KnownSecrets>();
  secretsSaid.set(desk, new Map([...recent.set(seq, known)].slice(-REQUESTS_REMEMBERED)));
}

/** Part of a decision or of its run, with its secrets and those of the request masked. */
export function maskedForDecision<T>(desk: Desk, seq: number, value: T): T {
  return (secretsSaid.get(desk)?.get(seq) ?? new KnownSecrets()).learn(value).masked(value);
}

/** A shorter value stands in a secret by chance. */
const SHORTEST_PART = 4;

/** Only the words around it may show that a value is a secret, so the outputs are searched. One that is, is left out. */
export function withoutSecrets({ values, branch }: Seen, outputs: string[]): Seen {
  const secrets = outputs.flatMap((output) =>
    findSecrets(output).map(({ start, end }) => output.slice(start, end)),
  );
  const isSecret = (text: string): boolean =>
    text.length >= SHORTEST_PART && secrets.some((secret) => secret.includes(text) || text.includes(secret));
  return {
    branch,
    values: Object.fromEntries(Object.entries(values).filter(([, texts]) => !texts.some(isSecret))),
  };
}
