export default `
-- What Hermes's output files, executions.db, jobs.json and log say of each run, since it keeps little of them.
-- Times are in milliseconds. A forgotten entry keeps its place and no text, so that it is not read again.
CREATE TABLE cron_entries (
  revision INTEGER PRIMARY KEY AUTOINCREMENT,
  job TEXT NOT NULL,
  source TEXT NOT NULL,
  key TEXT NOT NULL,
  at INTEGER NOT NULL,
  ended_at INTEGER,
  ending TEXT NOT NULL,
  prompted INTEGER NOT NULL,
  delivery TEXT,
  forgotten INTEGER NOT NULL DEFAULT 0,
  -- When it was found that Hermes no longer has it.
  pruned_at INTEGER,
  error TEXT,
  delivery_error TEXT,
  report TEXT,
  UNIQUE (source, job, key)
) STRICT;
CREATE INDEX cron_entries_by_time ON cron_entries (job, at);
CREATE INDEX cron_entries_in_hermes ON cron_entries (source, job) WHERE pruned_at IS NULL;

-- Why Hermes gave up on a call to the model.
CREATE TABLE model_errors (
  revision INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  error TEXT NOT NULL,
  UNIQUE (session_id, at)
) STRICT;

CREATE TABLE job_names (job TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Each file or folder as it was when it was last read, and what was wrong with it.
CREATE TABLE read_files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, problems TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE read_dumps (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- What the second opinion, left on, has read: a chat turn by its id, or a job's output by a hash of its shape.
CREATE TABLE opinions_asked (key TEXT PRIMARY KEY, job TEXT, at INTEGER NOT NULL, tokens INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX opinions_asked_by_time ON opinions_asked (at);
`;
