export default `
CREATE TABLE stages (name TEXT PRIMARY KEY, problems TEXT NOT NULL) STRICT;
CREATE TABLE cursors (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;
