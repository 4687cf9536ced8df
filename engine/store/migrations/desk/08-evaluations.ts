export default `
CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  proposal_id TEXT,
  -- Set by any process; the one that runs the job looks for it.
  cancelled INTEGER NOT NULL DEFAULT 0,
  job TEXT NOT NULL
) STRICT;

CREATE TABLE evaluations (
  id TEXT PRIMARY KEY,
  job_id TEXT NOT NULL,
  skill TEXT NOT NULL,
  proposal_id TEXT,
  hash TEXT NOT NULL,
  evaluation TEXT NOT NULL
) STRICT;
CREATE INDEX evaluations_by_proposal ON evaluations (proposal_id, skill);
`;
