const WHY =
  'An earlier release mined it without learning what its steps should print, so it could act on an output that is news. A version with checks comes to the inbox as soon as history supports one.';

// Every reflex and proposal that is here now has format 1. As a migration this happens once, and before anything can route.
export default `
-- SQL cannot extend the audit log's chain, so a migration leaves its entries here.
CREATE TABLE audit_queue (action TEXT NOT NULL, subject TEXT NOT NULL, reason TEXT NOT NULL, detail TEXT NOT NULL) STRICT;

CREATE TEMP VIEW mined AS SELECT subject_id FROM versions WHERE origin = 'mined';
INSERT INTO audit_queue
  SELECT 'reflex_shadow', s.name, '${WHY}',
    json_object('subject_id', s.id, 'kind', 'reflex', 'skill', k.name, 'version', r.version, 'hash', a.hash, 'from', r.state, 'to', 'shadow')
  FROM reflexes r JOIN subjects s ON s.id = r.subject_id JOIN subjects k ON k.id = s.parent JOIN reflex_approvals a ON a.seq = r.approval
  WHERE r.subject_id IN mined AND r.state IN ('live', 'supervised') ORDER BY s.name;
UPDATE reflexes SET state = 'shadow', state_reason = '${WHY}', state_at = strftime('%Y-%m-%dT%H:%M:%fZ')
  WHERE subject_id IN mined AND state IN ('live', 'supervised');
UPDATE reflexes SET suspended_from = 'shadow' WHERE subject_id IN mined AND suspended_from IN ('live', 'supervised');
DROP VIEW mined;

-- Mining proposes each again, under the same id.
CREATE TEMP VIEW untouched AS SELECT id FROM proposals
  WHERE origin = 'mined' AND state IN ('pending', 'stale') AND NOT edited AND id NOT IN (SELECT proposal_id FROM unsaved_edits);
INSERT INTO audit_queue
  SELECT 'withdraw', subject, 'It does not check what its steps print, so it is mined again.', json_object('proposal', id, 'hash', hash)
  FROM proposals WHERE id IN untouched ORDER BY subject;
DELETE FROM proposals WHERE id IN untouched;
DROP VIEW untouched;
`;
