export default `
-- Every run of every job, judged. 'status_alone' is what it would be without the runs before it, which can make it idle.
CREATE TABLE judged_runs (
  job TEXT NOT NULL,
  at INTEGER NOT NULL,
  id TEXT NOT NULL,
  episode_id TEXT,
  status TEXT NOT NULL,
  status_alone TEXT NOT NULL,
  cause TEXT,
  silent INTEGER NOT NULL,
  answered INTEGER NOT NULL,
  delivered INTEGER NOT NULL,
  -- Why its report did not arrive, whatever else went wrong; empty if Hermes does not say.
  undelivered TEXT,
  worked INTEGER,
  prompt INTEGER,
  model TEXT,
  by_reflex INTEGER NOT NULL,
  duration_ms REAL,
  calls INTEGER NOT NULL,
  tokens REAL,
  cost_usd REAL,
  PRIMARY KEY (job, at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX judged_runs_by_time ON judged_runs (at);

-- What each job's runs add up to, so that a list of jobs reads few of them.
CREATE TABLE job_summaries (
  job TEXT PRIMARY KEY,
  unjudged_from INTEGER,
  unsummarised_from INTEGER,
  basis TEXT,
  well_since INTEGER,
  totals TEXT,
  stretches TEXT
) STRICT;

-- Each time that a job was seen to be overdue.
CREATE TABLE overdue_jobs (job TEXT, due INTEGER, stretch TEXT NOT NULL, PRIMARY KEY (job, due)) STRICT, WITHOUT ROWID;

CREATE TABLE unanswered_chats (episode_id TEXT PRIMARY KEY, at INTEGER NOT NULL, session_id TEXT NOT NULL, model TEXT) STRICT;
CREATE INDEX unanswered_chats_by_time ON unanswered_chats (at);

-- 'open' has the stretches that still last.
CREATE TABLE incidents (id TEXT PRIMARY KEY, began TEXT NOT NULL, ended TEXT, incident TEXT NOT NULL, open TEXT NOT NULL) STRICT;
`;
