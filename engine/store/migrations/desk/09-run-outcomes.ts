export default `
-- A request waits for its reflex's latest outcomes, and the rows that hold them lie far apart.
DROP INDEX runs_by_version;
CREATE INDEX runs_by_version ON runs (reflex_id, hash, seq, outcome, supervised, confirmed);
DROP INDEX shadow_runs_by_version;
CREATE INDEX shadow_runs_by_version ON shadow_runs (reflex_id, hash, seq, outcome, confirmed);
`;
