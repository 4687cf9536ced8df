export default `
CREATE TABLE proposals (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  form TEXT NOT NULL,
  subject TEXT NOT NULL,
  skill TEXT,
  state TEXT NOT NULL,
  origin TEXT NOT NULL,
  summary TEXT NOT NULL,
  hash TEXT NOT NULL,
  changes TEXT NOT NULL,
  evidence TEXT NOT NULL,
  record TEXT,
  source_key TEXT,
  fault TEXT,
  edited INTEGER NOT NULL,
  opened INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  shown_at TEXT,
  decided_at TEXT,
  decided_by TEXT,
  reason TEXT,
  waiver TEXT
) STRICT;
CREATE INDEX proposals_by_state ON proposals (state, created_at);

CREATE TABLE unsaved_edits (
  proposal_id TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
  path TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (proposal_id, path)
) STRICT;

CREATE TABLE gate_results (
  hash TEXT PRIMARY KEY,
  result TEXT NOT NULL,
  at TEXT NOT NULL
) STRICT;

CREATE TABLE protected_sections (
  subject_id TEXT NOT NULL,
  heading TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (subject_id, heading)
) STRICT;

-- The last version that the inbox has taken in. It is no cursor: rebuilding the index must not bring back kept changes.
CREATE TABLE inbox_position (only INTEGER PRIMARY KEY CHECK (only = 1), seq INTEGER NOT NULL) STRICT;
INSERT INTO inbox_position VALUES (1, 0);
`;
