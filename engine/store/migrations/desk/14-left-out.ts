export default `
-- What a skill had while it was at a snapshot, and the snapshot does not hold.
CREATE TABLE left_out (
  subject_id TEXT NOT NULL,
  snapshot TEXT NOT NULL,
  path TEXT NOT NULL,
  -- Why there is no copy. Null for an empty folder, which needs none.
  cause TEXT,
  PRIMARY KEY (subject_id, snapshot, path)
) STRICT, WITHOUT ROWID;
`;
