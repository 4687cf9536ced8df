export default `
CREATE TABLE decisions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  turn TEXT NOT NULL,
  at TEXT NOT NULL,
  session_id TEXT NOT NULL,
  platform TEXT NOT NULL,
  sender TEXT,
  person TEXT,
  request TEXT NOT NULL,
  route TEXT NOT NULL,
  reflex TEXT,
  decision TEXT NOT NULL,
  episode_id TEXT,
  model_calls INTEGER,
  tokens INTEGER,
  duration_ms INTEGER
) STRICT;
CREATE INDEX decisions_by_turn ON decisions (turn);
CREATE INDEX decisions_by_session ON decisions (session_id);
CREATE INDEX decisions_by_episode ON decisions (episode_id) WHERE episode_id IS NOT NULL;
CREATE INDEX decisions_by_reflex ON decisions (reflex) WHERE reflex IS NOT NULL;
CREATE INDEX decisions_by_route ON decisions (route);

CREATE TABLE runs (
  seq INTEGER PRIMARY KEY REFERENCES decisions (seq),
  at TEXT NOT NULL,
  reflex_id TEXT NOT NULL,
  hash TEXT NOT NULL,
  supervised INTEGER NOT NULL,
  state TEXT NOT NULL,
  steps TEXT NOT NULL,
  detail TEXT NOT NULL DEFAULT '',
  outcome TEXT NOT NULL DEFAULT 'unknown',
  confirmed INTEGER NOT NULL DEFAULT 0,
  wrong TEXT,
  saved TEXT
) STRICT;
CREATE INDEX runs_by_version ON runs (reflex_id, hash);
CREATE INDEX runs_by_time ON runs (at);
CREATE INDEX runs_reported_wrong ON runs (reflex_id, hash) WHERE wrong IS NOT NULL;
CREATE INDEX runs_under_way ON runs (at) WHERE state = 'running';

CREATE TABLE shadow_runs (
  seq INTEGER PRIMARY KEY REFERENCES decisions (seq),
  at TEXT NOT NULL,
  reflex_id TEXT NOT NULL,
  hash TEXT NOT NULL,
  spot_check INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  detail TEXT NOT NULL DEFAULT '',
  model_steps TEXT NOT NULL DEFAULT '[]',
  in_writing_step INTEGER NOT NULL DEFAULT 0,
  acknowledged_by TEXT,
  outcome TEXT NOT NULL DEFAULT 'unknown',
  confirmed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX shadow_runs_by_version ON shadow_runs (reflex_id, hash);

-- A version's back-test as it stood at approval. It is kept here so that forgetting old episodes costs a reflex no trust.
CREATE TABLE approved_backtests (
  reflex_id TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (reflex_id, hash)
) STRICT;
CREATE TABLE approved_backtest_cases (
  reflex_id TEXT NOT NULL,
  hash TEXT NOT NULL,
  episode_id TEXT NOT NULL,
  at TEXT NOT NULL,
  -- An episode that the reflex was 'learned' from cannot also test it, but may be its confirmed success.
  verdict TEXT NOT NULL,
  outcome TEXT NOT NULL,
  confirmed INTEGER NOT NULL,
  PRIMARY KEY (reflex_id, hash, episode_id)
) STRICT;
CREATE INDEX approved_backtest_cases_by_episode ON approved_backtest_cases (episode_id);
CREATE INDEX approved_backtest_cases_by_time ON approved_backtest_cases (reflex_id, hash, at, outcome);
`;
