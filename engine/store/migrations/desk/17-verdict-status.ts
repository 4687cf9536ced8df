export default `
UPDATE verdicts SET findings = json_remove(json_set(findings, '$.status', findings ->> 'footing'), '$.footing')
WHERE findings ->> 'footing' IS NOT NULL;
`;
