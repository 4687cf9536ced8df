export default `
-- Whether a scan has looked for plugins' skills and single files, which earlier releases did not.
ALTER TABLE first_scan ADD COLUMN every_skill INTEGER NOT NULL DEFAULT 0;
`;
