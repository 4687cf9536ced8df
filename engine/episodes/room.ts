/**
 * Memory for the packed bodies of one batch, which the next batch uses again.
 * Buffers of their own would live just long enough to need a full collection every second.
 */
export class Room {
  readonly #bytes: Buffer;
  #used = 0;

  constructor(size: number) {
    this.#bytes = Buffer.allocUnsafeSlow(size);
  }

  /** As `Buffer.concat`, but the result lasts only until `clear`. */
  readonly join = (parts: Buffer[]): Buffer => {
    const start = this.#used;
    if (parts.reduce((end, part) => end + part.length, start) > this.#bytes.length)
      return Buffer.concat(parts);
    for (const part of parts) this.#used += part.copy(this.#bytes, this.#used);
    return this.#bytes.subarray(start, this.#used);
  };

  clear(): void {
    this.#used = 0;
  }
}
