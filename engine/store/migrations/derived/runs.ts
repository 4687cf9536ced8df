export default `
-- What each cron episode adds to its run, so that joining reads no episode twice. A forgotten one keeps its place.
CREATE TABLE run_episodes (
  job TEXT NOT NULL,
  at INTEGER NOT NULL,
  episode_id TEXT NOT NULL,
  -- The session in which the run began.
  session_id TEXT NOT NULL,
  ended_at INTEGER,
  ending TEXT NOT NULL,
  forgotten INTEGER NOT NULL,
  script_error TEXT,
  notices TEXT NOT NULL,
  by_reflex INTEGER NOT NULL,
  api_calls INTEGER NOT NULL,
  tokens INTEGER,
  cost_usd REAL,
  PRIMARY KEY (job, at, episode_id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX run_episodes_by_id ON run_episodes (episode_id);

-- One row for each run of a job: see RunRecord. 'until' is the time of the last thing that belongs to it.
CREATE TABLE run_records (
  job TEXT NOT NULL,
  at INTEGER NOT NULL,
  id TEXT NOT NULL,
  until INTEGER NOT NULL,
  forgotten INTEGER NOT NULL,
  duration_ms INTEGER,
  episode_id TEXT,
  output TEXT,
  ending TEXT NOT NULL,
  error TEXT,
  script_error TEXT,
  notices TEXT NOT NULL,
  delivery TEXT,
  delivery_error TEXT,
  by_reflex INTEGER NOT NULL,
  api_calls INTEGER NOT NULL,
  tokens INTEGER,
  cost_usd REAL,
  PRIMARY KEY (job, at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_records_without_episode ON run_records (at) WHERE episode_id IS NULL AND NOT forgotten;

-- The jobs whose records have changed, and the earliest time that a change touched.
CREATE TABLE changed_runs (job TEXT PRIMARY KEY, since INTEGER NOT NULL) STRICT, WITHOUT ROWID;
`;
