export default `
-- With these, most runs need no body unpacked for their record. A row from before has its body looked at.
ALTER TABLE episode_rows ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
-- Hermes gave no notice, and no input failed.
ALTER TABLE episode_rows ADD COLUMN plain INTEGER NOT NULL DEFAULT 0;
`;
