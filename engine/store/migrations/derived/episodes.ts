// Which words an episode has and where, for phrases, but not its text. `shared/search.ts` has folded and parted them.
export default `
CREATE VIRTUAL TABLE episode_search USING fts5(
  words, content = '', contentless_delete = 1, tokenize = 'ascii'
);
`;
