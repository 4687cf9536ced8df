export default `
-- What hints are made from: each person's distinct requests that have succeeded, and the episodes in which they did.
CREATE TABLE solved_requests (
  id INTEGER PRIMARY KEY,
  person TEXT NOT NULL,
  words TEXT NOT NULL,
  UNIQUE (person, words)
) STRICT;
CREATE TABLE solved_words (
  person TEXT NOT NULL,
  word TEXT NOT NULL,
  request_id INTEGER NOT NULL,
  PRIMARY KEY (person, word, request_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE solutions (
  episode_id TEXT PRIMARY KEY,
  request_id INTEGER NOT NULL,
  at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX solutions_by_request ON solutions (request_id, at);
CREATE TABLE solution_skills (
  episode_id TEXT NOT NULL,
  skill TEXT NOT NULL,
  person TEXT NOT NULL,
  session_id TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (episode_id, skill)
) STRICT, WITHOUT ROWID;
CREATE INDEX solution_skills_by_skill ON solution_skills (person, skill, at);
CREATE INDEX solution_skills_by_session ON solution_skills (session_id);
`;
