export default `
ALTER TABLE runs ADD COLUMN branch INTEGER;
ALTER TABLE runs ADD COLUMN line TEXT;
-- What the run found, for the next run's checks to compare with.
ALTER TABLE runs ADD COLUMN seen TEXT;
ALTER TABLE shadow_runs ADD COLUMN branch INTEGER;
ALTER TABLE shadow_runs ADD COLUMN line TEXT;
-- Until now a run was handed over only at the end of its one branch.
UPDATE runs SET branch = 0 WHERE state IN ('answered', 'handed_over');
`;
