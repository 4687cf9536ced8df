import { LRUCache } from 'lru-cache';

/** The latest results of a function of a text. Callers share a result, so none may alter it. */
export class Memo<Value extends {}> {
  readonly #known: LRUCache<string, Value>;

  constructor(max: number) {
    this.#known = new LRUCache({ max });
  }

  has(key: string): boolean {
    return this.#known.has(key);
  }

  get(key: string, make: (key: string) => Value): Value {
    let value = this.#known.get(key);
    if (value === undefined) this.#known.set(key, (value = make(key)));
    return value;
  }
}
