export default `
CREATE TABLE outcomes (
  episode_id TEXT PRIMARY KEY,
  revision INTEGER NOT NULL,
  at TEXT NOT NULL,
  outcome TEXT NOT NULL,
  confirmed INTEGER NOT NULL,
  probability REAL NOT NULL,
  judged_by TEXT NOT NULL,
  -- How many steps failed, recovered from or not.
  errors INTEGER NOT NULL,
  -- What the weights act on (strengths and status), so that retuning them reads no episode.
  findings TEXT NOT NULL,
  evidence TEXT NOT NULL,
  failure TEXT
) STRICT;
CREATE UNIQUE INDEX outcomes_by_revision ON outcomes (revision);
CREATE INDEX outcomes_by_outcome ON outcomes (outcome, at, confirmed, episode_id);
`;
