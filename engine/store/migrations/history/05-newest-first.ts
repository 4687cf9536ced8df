export default `
-- Every session is read in one order, the newest first.
DROP INDEX unread_sessions_in_order;
ALTER TABLE unread_sessions DROP COLUMN put_off;
CREATE INDEX unread_sessions_in_order ON unread_sessions (failure, last_at);
`;
