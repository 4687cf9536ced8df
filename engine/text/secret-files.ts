const DATA = '(?:json|ya?ml|toml|ini|txt|cfg|conf|pickle)';
const SECRET_FILE = new RegExp(
  `^(?:${[
    String.raw`\.env(?:rc)?(?:[._-].*|~)?`,
    String.raw`.+\.env(?:\.(?:local|bak|old|orig)|~)?`,
    String.raw`[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|dev\.vars)`,
    String.raw`\.?(?:credentials|secrets?|token|api[_-]?key|password)`,
    String.raw`(?:.*[._-])?(?:credentials?|creds|secrets?|token|api[_-]?keys?|passwords?|cookies)\.${DATA}`,
    String.raw`(?:auth|client[_-]secret.*|service[_-]?account.*)\.json`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?`,
    String.raw`(?:.*[._-])?(?:priv(?:ate)?)?key\.pem|private\.pem`,
    String.raw`.+\.(?:key|p12|pfx|p8|ppk|jks|keystore|token|secret)`,
  ].join('|')})$`,
  'i',
);
const SPECIMEN = /(?:^|[._-])(?:example|sample|template|tmpl|dist|schema)(?:[._-]|$)/i;
const REFLEX_OR_SUITE = /(?:^|\/)(?:reflexes|evals)\/[^/]+\.ya?ml$/i;

/** Whether a file exists to hold secrets, by its name: `.env` and its kind. The desk keeps no copy of one. */
export function isSecretFile(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return SECRET_FILE.test(name) && !SPECIMEN.test(name) && !REFLEX_OR_SUITE.test(path);
}
