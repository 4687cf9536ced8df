// Only which words an episode has: no text and no positions, which keeps it small.
export default `
CREATE VIRTUAL TABLE episode_search USING fts5(
  words, content = '', contentless_delete = 1, detail = none, tokenize = 'unicode61 remove_diacritics 2'
);
`;
