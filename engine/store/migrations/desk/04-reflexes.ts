export default `
-- Approvals are kept here alone, so a file that is copied into a skill is only ever a proposal.
CREATE TABLE reflex_approvals (
  seq INTEGER PRIMARY KEY,
  subject_id TEXT NOT NULL REFERENCES subjects (id),
  version INTEGER NOT NULL,
  -- SHA-256 of the file's text, which is a blob under that hash.
  hash TEXT NOT NULL,
  file TEXT NOT NULL,
  binding TEXT NOT NULL,
  approved_by TEXT NOT NULL,
  approved_at TEXT NOT NULL,
  been_live INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX reflex_approvals_by_subject ON reflex_approvals (subject_id, hash);

CREATE TABLE reflexes (
  subject_id TEXT PRIMARY KEY REFERENCES subjects (id),
  approval INTEGER NOT NULL REFERENCES reflex_approvals (seq),
  -- The file's version for which the state was decided.
  version INTEGER NOT NULL,
  state TEXT NOT NULL,
  state_reason TEXT NOT NULL,
  state_at TEXT NOT NULL,
  suspended_from TEXT
) STRICT;
`;
