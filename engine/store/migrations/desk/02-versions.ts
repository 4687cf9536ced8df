export default `
CREATE TABLE blobs (hash TEXT PRIMARY KEY, deflated BLOB NOT NULL) STRICT;
CREATE TABLE snapshots (hash TEXT PRIMARY KEY, manifest TEXT NOT NULL) STRICT;

CREATE TABLE subjects (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  parent TEXT REFERENCES subjects (id),
  version INTEGER NOT NULL DEFAULT 0,
  snapshot TEXT REFERENCES snapshots (hash),
  -- Sizes and times of its files when they were last read, and what was wrong with them.
  stamp TEXT NOT NULL DEFAULT '',
  problems TEXT NOT NULL DEFAULT '[]',
  inode TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX subjects_by_name ON subjects (name);
CREATE INDEX subjects_by_path ON subjects (path);
CREATE INDEX subjects_by_parent ON subjects (parent);

CREATE TABLE skill_details (subject_id TEXT PRIMARY KEY REFERENCES subjects (id), details TEXT NOT NULL) STRICT;

CREATE TABLE versions (
  seq INTEGER PRIMARY KEY,
  subject_id TEXT NOT NULL REFERENCES subjects (id),
  version INTEGER NOT NULL,
  snapshot TEXT REFERENCES snapshots (hash),
  previous TEXT,
  change TEXT NOT NULL,
  path TEXT NOT NULL,
  at TEXT NOT NULL,
  seen_at TEXT NOT NULL,
  batch TEXT NOT NULL,
  origin TEXT NOT NULL,
  actor TEXT,
  reason TEXT NOT NULL,
  episode_id TEXT,
  UNIQUE (subject_id, version)
) STRICT;
CREATE INDEX versions_by_batch ON versions (batch);
CREATE INDEX versions_untraced ON versions (seen_at) WHERE origin IN ('disk', 'agent');

-- One row, once the home has been scanned: whatever appears after that is a change.
CREATE TABLE first_scan (at TEXT NOT NULL) STRICT;

-- A write to the home that has begun and is not committed.
CREATE TABLE intents (id TEXT PRIMARY KEY, intent TEXT NOT NULL) STRICT;

-- A chain alone cannot show that its last entries were cut off.
CREATE TABLE audit_head (only INTEGER PRIMARY KEY CHECK (only = 1), seq INTEGER NOT NULL, hash TEXT NOT NULL) STRICT;
CREATE INDEX audit_by_skill ON audit (detail ->> 'skill');
CREATE INDEX audit_by_action ON audit (action);
`;
