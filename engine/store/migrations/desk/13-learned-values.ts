export default `
CREATE TABLE learned_values (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  reflex_id TEXT NOT NULL,
  person TEXT NOT NULL,
  slot TEXT NOT NULL,
  -- SHA-256 of the value as it is compared, so that a removed one is recognised without being kept.
  key TEXT NOT NULL,
  -- Null once it is removed. Only an episode after \`at\` can then teach it again.
  value TEXT,
  episode_id TEXT,
  at TEXT NOT NULL,
  UNIQUE (reflex_id, person, slot, key)
) STRICT;
CREATE INDEX learned_values_by_episode ON learned_values (episode_id);
`;
