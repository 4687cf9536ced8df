/** Far above any real reflex. Past them a file is refused before it can cost time or memory. */
export const FILE_LIMITS = {
  bytes: 256 * 1024,
  depth: 20,
  aliases: 50,
  steps: 100,
  requests: 500,
  /** Characters in one terminal command. */
  command: 20_000,
  /** Placeholders in one terminal command. */
  placeholders: 50,
  /** Characters in one regular expression. */
  pattern: 1000,
};
