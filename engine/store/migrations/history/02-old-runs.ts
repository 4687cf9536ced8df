export default `
-- A cron job's old runs wait until everything else has been read.
ALTER TABLE unread_sessions ADD COLUMN put_off INTEGER NOT NULL DEFAULT 0;
DROP INDEX unread_sessions_in_order;
CREATE INDEX unread_sessions_in_order ON unread_sessions (failure, put_off DESC, last_at);
`;
