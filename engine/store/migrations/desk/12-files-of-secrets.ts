import { inflateRawSync } from 'node:zlib';
import type { Database } from '../../../sqlite.ts';
import { isSecretFile } from '../../../text/secret-files.ts';
import { splicesBetween } from '../../../text/splices.ts';

const SCHEMA = `
-- config.yaml is never snapshotted. 'before' and 'after' are hashes of its bytes, and null where there was no file.
CREATE TABLE config_edits (seq INTEGER PRIMARY KEY, action TEXT NOT NULL, before TEXT, after TEXT, splices TEXT NOT NULL) STRICT;

-- One row, while what a migration took out may still be in free pages, the index or the backups.
CREATE TABLE purge_due (only INTEGER PRIMARY KEY CHECK (only = 1)) STRICT;
INSERT INTO purge_due SELECT 1 FROM (SELECT 1 FROM first_scan UNION SELECT 1 FROM audit UNION SELECT 1 FROM decisions);
`;

type Files = [path: string, entry: { blob?: string }][];

function configIn(db: Database, snapshot: string | null): { hash: string | null; bytes: Buffer } {
  if (snapshot === null) return { hash: null, bytes: Buffer.alloc(0) };
  const { hash, deflated } = db
    .prepare(
      "SELECT b.* FROM snapshots s JOIN blobs b ON b.hash = s.manifest ->> '$[0][1].blob' WHERE s.hash = ?",
    )
    .get(snapshot) as { hash: string; deflated: Buffer };
  return { hash, bytes: inflateRawSync(deflated) };
}

function keepConfigEdits(db: Database): void {
  const edits = db.prepare<[], { action: string; before: string | null; after: string | null }>(
    `SELECT action, file.value ->> 'before' AS before, file.value ->> 'after' AS after
     FROM audit, json_each(audit.detail, '$.files') AS file
     WHERE action IN ('install_plugin', 'edit_config') AND file.value ->> 'path' = 'config.yaml' ORDER BY seq`,
  );
  for (const edit of edits.all()) {
    let before, after;
    try {
      [before, after] = [configIn(db, edit.before), configIn(db, edit.after)];
    } catch {
      // With a damaged snapshot, the edit is undone by its key and not by its bytes.
      continue;
    }
    db.prepare('INSERT INTO config_edits (action, before, after, splices) VALUES (?, ?, ?, ?)').run(
      edit.action,
      before.hash,
      after.hash,
      JSON.stringify(splicesBetween(before.bytes, after.bytes)),
    );
  }
}

/** A snapshot keeps its name, by which versions, proposals and the audit log know it. Gives the blobs taken out. */
function takeOutFiles(db: Database): (string | undefined)[] {
  const taken: (string | undefined)[] = [];
  const takeOut = (snapshots: string, goes: (path: string) => boolean): void => {
    const rows = db.prepare<[], { hash: string; manifest: string }>(
      `SELECT * FROM snapshots WHERE ${snapshots}`,
    );
    for (const { hash, manifest } of rows.all()) {
      const files = JSON.parse(manifest) as Files;
      const staying = files.filter(([path]) => !goes(path));
      if (staying.length === files.length) continue;
      taken.push(...files.filter(([path]) => goes(path)).map(([, { blob }]) => blob));
      db.prepare('UPDATE snapshots SET manifest = ? WHERE hash = ?').run(JSON.stringify(staying), hash);
    }
  };
  const versionsOf = (subjects: string): string =>
    `hash IN (SELECT v.snapshot FROM versions v JOIN subjects s ON s.id = v.subject_id WHERE ${subjects})`;
  takeOut(`instr(manifest, '["SKILL.md",') OR ${versionsOf("s.kind = 'skill'")}`, isSecretFile);
  // Each file under evals/ is a subject of its own.
  takeOut(versionsOf("s.kind = 'suite' AND is_secret_file(s.path)"), () => true);
  db.exec("UPDATE subjects SET snapshot = NULL WHERE kind = 'suite' AND is_secret_file(path)");
  // A reflex, a suite or a script may be called config.yaml too.
  takeOut(
    `json_array_length(manifest) = 1 AND manifest ->> '$[0][0]' = 'config.yaml' AND NOT ${versionsOf('v.snapshot IS NOT NULL')}
     AND NOT EXISTS (SELECT 1 FROM proposals WHERE instr(changes, snapshots.hash))`,
    () => true,
  );
  const bound = db.prepare<[], string>(
    'SELECT value FROM reflex_approvals, json_each(binding) WHERE is_secret_file(key)',
  );
  return [...taken, ...bound.pluck().all()];
}

/** Until now config.yaml, with the model's key, was snapshotted when the desk edited it, and so was a skill's .env. */
export default function filesOfSecrets(db: Database): void {
  db.function('is_secret_file', (path) => Number(isSecretFile(String(path))));
  db.exec(SCHEMA);
  keepConfigEdits(db);
  // The same bytes under another name stay, and so do those that an interrupted write needs to be undone.
  const drop = db.prepare(
    `DELETE FROM blobs WHERE hash = @hash
       AND NOT EXISTS (SELECT 1 FROM snapshots WHERE instr(manifest, @hash))
       AND NOT EXISTS (SELECT 1 FROM intents WHERE instr(intent, @hash))
       AND NOT EXISTS (SELECT 1 FROM reflex_approvals, json_each(binding) WHERE value = @hash AND NOT is_secret_file(key))`,
  );
  for (const hash of new Set(takeOutFiles(db))) if (hash) drop.run({ hash });
}
