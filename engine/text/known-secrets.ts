import { escaped } from '../../shared/escaped.ts';
import { findSecrets, isSecretField, MASK, maskSecrets } from './secrets.ts';
import { looksLikePassword } from './secrets/values.ts';

const LONGEST = 300;
const MOST = 200;

/** A JSON value with each of its strings replaced. What does not change is given back itself. */
function mapTexts<T>(value: T, change: (text: string, field: string) => string, field = ''): T {
  if (typeof value === 'string') return change(value, field) as T;
  if (typeof value !== 'object' || value === null) return value;
  const isList = Array.isArray(value);
  const before = Object.entries(value as object) as [string, unknown][];
  const after = before.map(([key, each]) => [
    isList ? key : change(key, ''),
    mapTexts(each, change, isList ? field : key),
  ]);
  if (after.every(([key, each], at) => key === before[at]?.[0] && each === before[at]?.[1])) return value;
  return (isList ? after.map(([, each]) => each) : Object.fromEntries(after)) as T;
}

/** A secret that one text names is often used bare in the next: "my password is X", and then `./login bob X`. */
export class KnownSecrets {
  readonly #values = new Set<string>();
  #pattern: RegExp | undefined;

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  add(secret: string): void {
    if (secret.length > LONGEST || secret.includes(MASK) || this.#values.size >= MOST) return;
    this.#values.add(secret);
    this.#pattern = undefined;
  }

  /** A password of letters alone may be a common word too, such as `postgres`, so one is learned only if it is long and `said`. */
  learn(value: unknown, said = false): this {
    mapTexts(value, (text, field) => {
      const found = isSecretField(field, text)
        ? [text]
        : findSecrets(text).map(({ start, end }) => text.slice(start, end));
      for (const secret of found)
        if (looksLikePassword(secret) || (said && (secret.length >= 10 || /^\d{6,}$/.test(secret))))
          this.add(secret);
      return text;
    });
    return this;
  }

  /** With every secret masked: these, and those that its own words give away. */
  masked<T>(value: T): T {
    return mapTexts(value, (text, field) => {
      if (field === 'hash') return text;
      return isSecretField(field, text) ? MASK : this.#withoutKnown(maskSecrets(text));
    });
  }

  #withoutKnown(text: string): string {
    if (this.isEmpty) return text;
    this.#pattern ??= new RegExp(
      [...this.#values]
        .flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed())])
        .sort((a, b) => b.length - a.length)
        .map(escaped)
        .join('|'),
      'g',
    );
    return text.replace(this.#pattern, MASK);
  }
}
