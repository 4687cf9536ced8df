export default `
-- For each job, the runs in which waste was last looked for, and what they showed. JSON format 1.
CREATE TABLE waste_samples (
  job TEXT PRIMARY KEY,
  stale INTEGER NOT NULL DEFAULT 1,
  episodes TEXT NOT NULL DEFAULT '[]',
  runs INTEGER NOT NULL DEFAULT 0,
  patterns TEXT NOT NULL DEFAULT '[]'
) STRICT;
`;
