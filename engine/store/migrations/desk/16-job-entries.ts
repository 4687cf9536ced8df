export default `
-- A job's entry in jobs.json as it was last seen, without its runs' bookkeeping. A removed job is restored from it.
CREATE TABLE job_entries (subject_id TEXT PRIMARY KEY REFERENCES subjects (id), entry TEXT NOT NULL) STRICT;
`;
