export default `
-- A rejection is tied to a candidate's id, so ids must outlive the index.
CREATE TABLE candidate_ids (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  bucket TEXT NOT NULL,
  shape TEXT NOT NULL,
  episodes TEXT NOT NULL,
  failed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX candidate_ids_by_bucket ON candidate_ids (bucket);

CREATE TABLE wrong_cases (
  reflex TEXT NOT NULL,
  request TEXT NOT NULL,
  episode_id TEXT,
  steps TEXT,
  reason TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (reflex, request)
) STRICT;
`;
