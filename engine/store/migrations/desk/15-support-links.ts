export default `
-- Every skill is read again, for its links to support files.
UPDATE skill_details SET details = json_insert(details, '$.dead_links', json('[]'), '$.single_file', json('false'));
UPDATE subjects SET stamp = '' WHERE kind = 'skill';
`;
