export default `
CREATE TABLE verdicts (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  episode_id TEXT NOT NULL,
  judged_by TEXT NOT NULL CHECK (judged_by IN ('operator', 'model')),
  -- Null once withdrawn: the row stays, so that the index learns of it.
  outcome TEXT,
  reason TEXT NOT NULL,
  at TEXT NOT NULL,
  -- What the signals said and saw at the time, and the skills concerned. No transcript text.
  signals_said TEXT NOT NULL,
  findings TEXT NOT NULL,
  skills TEXT NOT NULL,
  UNIQUE (episode_id, judged_by)
) STRICT;
`;
