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

-- Until now these were only among a skill's problems, five at most; so the skills that have any are also read again.
INSERT OR IGNORE INTO left_out
  SELECT s.id,
    (SELECT snapshot FROM versions WHERE subject_id = s.id AND snapshot IS NOT NULL ORDER BY version DESC),
    substr(p.value ->> 'file', instr(p.value ->> 'file', s.path || '/') + length(s.path) + 1),
    rtrim(replace(p.value ->> 'message', 'Left out of snapshots: ', ''), '.')
  FROM subjects s, json_each(s.problems) p
  WHERE s.kind = 'skill' AND p.value ->> 'message' LIKE 'Left out of snapshots: %'
    AND instr(p.value ->> 'file', s.path || '/');
UPDATE subjects SET stamp = '' WHERE kind = 'skill' AND problems <> '[]';
`;
