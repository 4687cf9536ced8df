import { maskSecrets } from '../text/secrets.ts';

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
