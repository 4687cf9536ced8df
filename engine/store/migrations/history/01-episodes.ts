export default `
-- A cron job's prompt is kept once for all its runs.
CREATE TABLE requests (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, text TEXT NOT NULL) STRICT;

CREATE TABLE episode_rows (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  revision INTEGER NOT NULL UNIQUE,
  session_id TEXT NOT NULL,
  message_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  at TEXT NOT NULL,
  duration_ms INTEGER,
  platform TEXT NOT NULL,
  sender TEXT,
  shared_chat INTEGER NOT NULL,
  cron_job TEXT,
  cwd TEXT,
  model TEXT,
  request_id INTEGER NOT NULL,
  request_exact INTEGER NOT NULL,
  ending TEXT NOT NULL,
  undone INTEGER NOT NULL,
  retried INTEGER NOT NULL,
  by_reflex INTEGER NOT NULL,
  api_calls INTEGER NOT NULL,
  tool_calls INTEGER NOT NULL,
  -- A JSON array of the steps' tools, in order.
  tools TEXT NOT NULL,
  tokens INTEGER,
  cost_usd REAL,
  usage_exact INTEGER NOT NULL
) STRICT;
CREATE INDEX episodes_by_time ON episode_rows (at);
CREATE INDEX episodes_by_session ON episode_rows (session_id, position);
CREATE INDEX episodes_by_cron_job ON episode_rows (cron_job, at) WHERE cron_job IS NOT NULL;
CREATE INDEX episodes_by_request ON episode_rows (request_id);
CREATE INDEX episodes_by_speaker ON episode_rows (platform, shared_chat, sender, at) WHERE kind <> 'subagent';
CREATE INDEX episodes_by_model ON episode_rows (model, at);
CREATE INDEX episodes_of_subagents ON episode_rows (id) WHERE kind = 'subagent';
CREATE INDEX episodes_running ON episode_rows (session_id) WHERE ending = 'running';

CREATE VIEW episodes AS
  SELECT *, (SELECT text FROM requests WHERE requests.id = request_id) AS request FROM episode_rows;

-- Steps and reply, compressed, apart from the rows that lists and scores scan.
CREATE TABLE episode_bodies (seq INTEGER PRIMARY KEY, body BLOB NOT NULL) STRICT;

CREATE TABLE episode_skills (
  episode_id TEXT NOT NULL,
  skill TEXT NOT NULL,
  position INTEGER NOT NULL,
  via TEXT NOT NULL,
  text_hash TEXT,
  PRIMARY KEY (episode_id, skill)
) STRICT, WITHOUT ROWID;
CREATE INDEX episode_skills_by_skill ON episode_skills (skill, text_hash);

CREATE TABLE skill_texts (
  skill TEXT NOT NULL,
  hash TEXT NOT NULL,
  exact INTEGER NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  PRIMARY KEY (skill, hash)
) STRICT, WITHOUT ROWID;
CREATE TABLE skill_text_bodies (hash TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;

-- Enough to know a forgotten episode when Hermes's rows are read again, and no more.
CREATE TABLE forgotten_episodes (
  id TEXT PRIMARY KEY,
  revision INTEGER NOT NULL UNIQUE,
  session_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  request_key TEXT NOT NULL,
  first_call TEXT NOT NULL
) STRICT;
CREATE INDEX forgotten_by_session ON forgotten_episodes (session_id);

CREATE TABLE read_sessions (
  id TEXT PRIMARY KEY,
  -- Differs from Hermes's when the session must be read again.
  mark TEXT NOT NULL,
  last_at REAL NOT NULL,
  copied_through INTEGER NOT NULL,
  continues TEXT,
  delegated_by TEXT,
  pruned_at TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX read_sessions_by_time ON read_sessions (last_at);
CREATE INDEX read_sessions_continuing ON read_sessions (continues) WHERE continues IS NOT NULL;
CREATE INDEX read_sessions_delegated ON read_sessions (delegated_by) WHERE delegated_by IS NOT NULL;
CREATE INDEX read_sessions_pruned ON read_sessions (pruned_at) WHERE pruned_at IS NOT NULL;

CREATE TABLE unread_sessions (id TEXT PRIMARY KEY, last_at REAL NOT NULL, failure TEXT) STRICT, WITHOUT ROWID;
CREATE INDEX unread_sessions_in_order ON unread_sessions (failure, last_at);

CREATE TABLE sender_names (platform TEXT, sender TEXT, name TEXT NOT NULL, PRIMARY KEY (platform, sender)) STRICT, WITHOUT ROWID;

-- What only the plugin can see.
CREATE TABLE session_preloads (session_id TEXT, skill TEXT, PRIMARY KEY (session_id, skill)) STRICT, WITHOUT ROWID;
CREATE TABLE turn_tokens (session_id TEXT, at TEXT, tokens INTEGER NOT NULL, PRIMARY KEY (session_id, at)) STRICT, WITHOUT ROWID;

-- These stay with the episodes that they describe, not in the index.
CREATE TABLE reading (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
`;
