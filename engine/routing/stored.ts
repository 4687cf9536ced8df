import type { Seen } from '../../shared/reflex/checks.ts';
import { findSecrets, maskSecrets } from '../text/secrets.ts';

const MAX_REQUEST_CHARACTERS = 4000;

/** A request as the log of decisions keeps it. */
export function storedRequest(request: string): string {
  return maskSecrets(request.slice(0, 2 * MAX_REQUEST_CHARACTERS)).slice(0, MAX_REQUEST_CHARACTERS);
}

/** JSON with the secrets in each string masked. */
export function maskedJson(value: unknown): string {
  return JSON.stringify(value, (key, each: unknown) =>
    typeof each === 'string' && key !== 'hash' ? maskSecrets(each) : each,
  );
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
