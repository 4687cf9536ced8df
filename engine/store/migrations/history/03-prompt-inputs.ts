export default `
-- Cron runs now keep their inputs, Hermes's notices and longer outputs, so those that Hermes still has are read again.
INSERT OR IGNORE INTO unread_sessions (id, last_at, put_off)
  SELECT id, last_at, 1 FROM read_sessions
  WHERE pruned_at IS NULL
    AND id IN (SELECT session_id FROM episode_rows WHERE kind = 'cron')
    AND id NOT IN (SELECT session_id FROM forgotten_episodes);
`;
