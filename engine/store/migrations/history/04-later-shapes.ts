export default `
ALTER TABLE episode_rows ADD COLUMN unknown_shape TEXT;
CREATE INDEX episodes_of_unknown_shape ON episode_rows (unknown_shape) WHERE unknown_shape IS NOT NULL;

-- Voice messages, and the rows and cron sections of later releases, are now understood, so what Hermes still has is
-- read again: every conversation, and the cron runs with a section in their prompt or a reply that no tool preceded.
INSERT OR IGNORE INTO unread_sessions (id, last_at, put_off)
  SELECT id, last_at, 1 FROM read_sessions
  WHERE pruned_at IS NULL
    AND id IN (SELECT session_id FROM episode_rows WHERE kind <> 'cron' OR tool_calls = 0 OR position > 0
               OR request_id IN (SELECT id FROM requests WHERE instr(text, '## ')))
    AND id NOT IN (SELECT session_id FROM forgotten_episodes);
`;
