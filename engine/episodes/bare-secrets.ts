import { basename } from 'node:path';
import type { Step } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import { type Invocation, invocationsOf } from '../steps/invocations.ts';
import { isSecretFile } from '../text/secret-files.ts';
import { namesASecret } from '../text/secrets.ts';
import { looksLikePassword } from '../text/secrets/values.ts';

export interface Exchange {
  request: string;
  steps: Step[];
  reply: string | null;
}

const LONGEST = 300;
/** What password managers and keychains are told, to print one secret. */
const FETCHES =
  /^(?:(?:go)?pass (?!ls|list|find|grep|git|init|insert|rm|mv|cp)\S|op (?:read|item get)|r?bw get|secret-tool lookup|keyring get|security find-\w+-password|gh auth token|gcloud (?:auth print-|secrets versions access)|vault (?:kv get|read) -field|aws \S+ get-(?:secret-value|login-password)|kubectl get secrets? .*jsonpath)/;

function printsASecret({ program, args }: Invocation): boolean {
  if (program === 'cat') return args.some((path) => isSecretFile(path) || namesASecret(basename(path)));
  if (program === 'printenv') return args.some(namesASecret);
  if (program === 'echo') return args.some((arg) => /^\$\{?\w+\}?$/.test(arg) && namesASecret(arg));
  return FETCHES.test([program, ...args].join(' '));
}

function soleWord(text: unknown): string | undefined {
  const word = typeof text === 'string' && text.length <= LONGEST ? text.trim() : '';
  return looksLikePassword(word) ? word : undefined;
}

function givenTo(step: Step): string | undefined {
  const { output, user_response } = step.result?.fields ?? {};
  const word = soleWord(output ?? user_response);
  if (word === undefined) return undefined;
  const asked = isKind(step, 'ask')
    ? namesASecret(String(step.args.question))
    : invocationsOf(step).some(printsASecret);
  return asked ? word : undefined;
}

/** Secrets with no name beside them: the answer to "What is the password?", and what `pass show mail` prints. */
export function bareSecrets(session: Exchange[]): string[] {
  return session.flatMap(({ request, steps }, at) => {
    const answer = soleWord(request);
    const wasAsked = answer !== undefined && namesASecret(session[at - 1]?.reply?.slice(-LONGEST) ?? '');
    return [...(wasAsked ? [answer] : []), ...steps.flatMap((step) => givenTo(step) ?? [])];
  });
}
