import { maskSecrets } from '../text/secrets.ts';

/** Hermes names a job that was given no name after this many letters of its prompt. */
const CUT_AT = 50;
const CUT_IN_PASSWORD = /:\/\/[^\s/:@]*:(?!\d+$)[^\s/@]+$/;

/** A job's name, masked. A secret that Hermes cut in two is known only with the rest of its word. */
export function maskedJobName(name: string, prompt = ''): string {
  if (Array.from(name).length !== CUT_AT) return maskSecrets(name);
  const text = prompt.trimStart();
  const rest = text.startsWith(name) ? /^\S{0,500}/.exec(text.slice(name.length))?.[0] : undefined;
  const whole = name + (rest ?? (CUT_IN_PASSWORD.test(name) ? '@host' : ''));
  const masked = maskSecrets(whole);
  if (masked === whole) return name;
  return rest === undefined ? masked.replace(/@host$/, '') : masked;
}
