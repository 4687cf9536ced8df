export default `
-- One row per episode under kind 'all', and one more for each skill and cron job that it counts for.
-- Clustered by record and time, so that a report reads one run of pages and no episode.
CREATE TABLE uses (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  at INTEGER NOT NULL,
  position INTEGER NOT NULL,
  episode_id TEXT NOT NULL,
  session_id TEXT NOT NULL,
  outcome TEXT NOT NULL,
  confirmed INTEGER NOT NULL,
  text_hash TEXT,
  carried INTEGER NOT NULL,
  model TEXT,
  platform TEXT NOT NULL,
  sender TEXT,
  shared_chat INTEGER NOT NULL,
  cron_job TEXT,
  by_reflex INTEGER NOT NULL,
  unanswered INTEGER NOT NULL,
  api_calls INTEGER NOT NULL,
  tool_calls INTEGER NOT NULL,
  tools TEXT NOT NULL,
  errors INTEGER NOT NULL,
  tokens REAL,
  cost_usd REAL,
  usage_exact INTEGER NOT NULL,
  duration_ms REAL,
  failure TEXT,
  PRIMARY KEY (kind, name, at, position, episode_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX uses_by_episode ON uses (episode_id);

-- Uses, added up by the UTC day that begins 'at'.
CREATE TABLE day_totals (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  at INTEGER NOT NULL,
  model TEXT,
  platform TEXT NOT NULL,
  sender TEXT,
  shared_chat INTEGER NOT NULL,
  cron_job TEXT,
  episodes INTEGER NOT NULL,
  successes INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  unanswered INTEGER NOT NULL,
  errors INTEGER NOT NULL,
  api_calls INTEGER NOT NULL,
  tool_calls INTEGER NOT NULL,
  tokens REAL,
  cost_usd REAL,
  priced INTEGER NOT NULL,
  duration_ms REAL,
  timed INTEGER NOT NULL,
  estimated INTEGER NOT NULL
) STRICT;
CREATE INDEX day_totals_by_time ON day_totals (kind, name, at);

-- The agent's skill_view and skill_manage calls, under the name that it typed.
CREATE TABLE skill_calls (
  episode_id TEXT NOT NULL,
  name TEXT NOT NULL,
  at INTEGER NOT NULL,
  views INTEGER NOT NULL,
  manages INTEGER NOT NULL,
  edits INTEGER NOT NULL,
  PRIMARY KEY (episode_id, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX skill_calls_by_name ON skill_calls (name, at, views, manages, edits);

-- What each record's uses add up to. 'changes' counts uses that the summary has yet to take in.
-- JSON format 4: raise it when a summary's shape or rules change, since a changed schema rebuilds the index.
CREATE TABLE records (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  changes INTEGER NOT NULL,
  use_count INTEGER NOT NULL DEFAULT 0,
  version INTEGER,
  drift TEXT,
  summary TEXT,
  detail TEXT,
  PRIMARY KEY (kind, name)
) STRICT;
`;
