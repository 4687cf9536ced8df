export default `
-- People's requests, filed so that a new one touches only its own kind. Cron runs are filed by their job already.
CREATE TABLE filed_requests (
  episode_id TEXT PRIMARY KEY,
  at TEXT NOT NULL,
  sender TEXT NOT NULL,
  person TEXT,
  key TEXT NOT NULL,
  outcome TEXT NOT NULL,
  bucket TEXT,
  lead TEXT NOT NULL,
  lead_said INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX filed_by_bucket ON filed_requests (bucket, outcome, lead, lead_said, at) WHERE bucket IS NOT NULL;
CREATE INDEX filed_by_person ON filed_requests (person, key, at);
CREATE INDEX filed_by_sender ON filed_requests (sender);
CREATE TABLE request_senders (sender TEXT PRIMARY KEY, person TEXT) STRICT;
CREATE TABLE mining_queue (bucket TEXT NOT NULL, lead TEXT NOT NULL, PRIMARY KEY (bucket, lead)) STRICT;
CREATE TABLE partitions (
  bucket TEXT NOT NULL,
  lead TEXT NOT NULL,
  not_offered TEXT NOT NULL,
  PRIMARY KEY (bucket, lead)
) STRICT;
CREATE TABLE candidates (
  id TEXT PRIMARY KEY,
  bucket TEXT NOT NULL,
  lead TEXT NOT NULL,
  file TEXT NOT NULL,
  candidate TEXT NOT NULL,
  savings TEXT NOT NULL
) STRICT;
-- Each job as jobs.json had it when it was last mined. A window leaves it alone for a while after that.
CREATE TABLE mined_jobs (
  job TEXT PRIMARY KEY,
  definition TEXT NOT NULL,
  at INTEGER NOT NULL,
  rest_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
-- Those that the inbox has yet to look at again: mined anew, or gone.
CREATE TABLE changed_candidates (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TRIGGER candidate_added AFTER INSERT ON candidates BEGIN
  INSERT INTO changed_candidates VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER candidate_removed AFTER DELETE ON candidates BEGIN
  INSERT INTO changed_candidates VALUES (old.id) ON CONFLICT DO NOTHING;
END;
CREATE INDEX candidates_by_partition ON candidates (bucket, lead);
`;
