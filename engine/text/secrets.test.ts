import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets, isSecretField, MASK, maskSecrets } from './secrets.ts';

// Assembled here, so that no scanner takes this file for a leak.
const RANDOM = 'Zq7Lm2Xv9Rt4Bn8Kc3Wd6Yh1Pf5Gs0Ja7UeT';
const TOKENS = [
  'sk-ant-api03-',
  'ghp_',
  'xoxb-12-',
  'hf_',
  'glpat-',
  'sk_live_',
  'AIza',
  '123456789:AA',
  'hvs.',
  'tskey-auth-',
].map((prefix) => prefix + RANDOM);
const lines = (text: string): string[] =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`'));

/** Where nothing but a password can stand at the §. */
const PLAIN_PLACES = lines(String.raw`
  redis-cli -h cache -a § ping
  docker login -u bob -p § registry.example
  az login --service-principal -u app -p §
  mysql -u root -p§ shop
  mongosh -u app -p '§' shop
  sqlcmd -S db -U sa -P "§"
  sshpass -p § ssh -p 22 nas
  mosquitto_pub -h hub -u bob -P § -t a
  ldapsearch -D cn=admin -w § uid=bob
  unzip -P § a.zip
  7z x -p§ a.7z
  curl -su bob:§ https://x.example
  curl --user 'bob:§' https://x.example
  smbclient //nas/share -U bob%§
  openssl enc -aes-256-cbc -pass pass:§
  keytool -list -storepass §
  htpasswd -b .htpasswd bob §
  nmcli dev wifi connect Home password §
  echo § | sudo -S reboot
  echo '§' | passwd --stdin bob
  security unlock-keychain -p § login.keychain
  networksetup -setairportnetwork en0 'My Home' §
  swaks --to a@x.example -au bob -ap §
  mosquitto_passwd -b users bob §
  etcdctl --user root:§ get a
  ENV DB_PASSWORD §
  username admin password 0 §
  bindpw §
  conn.setPassword("§")
  page.fill("#password", "§")
  new NetworkCredential("bob", "§")
  mysqli_connect("db", "root", "§", "shop")
  the wifi code is §
  moje hasło to §
  ο κωδικός μου είναι §
  echo '§' | docker login -u bob --password-stdin
  login --password § --yes
  ["login", "--password", "§"]
  CREATE USER bob IDENTIFIED BY '§';
  ALTER ROLE bob WITH PASSWORD '§';
  PGPASSWORD=§ psql
  DB_PASS=§ && go
  DB_PASSWORD_PROD="§"
  user=bob&password=§&go=1
  Server=db;Uid=bob;Pwd=§;Database=shop
  psql postgres://app:§@db.example/shop
  redis://:§@cache:6379
  app:§@tcp(db:3306)/shop
  db:5432:shop:app:§
  machine nas login bob password §
  requirepass §
  password: §
  {"password": "§", "n": 1}
  {\"db_password\": \"§\"}
  'password' => '§',
  define('DB_PASSWORD', '§');
  os.environ["SMTP_PASSWORD"] = "§"
  requests.get(url, auth=("bob", "§"))
  <password>§</password>
  <add key="Password" value="§" />
  - name: DB_PASSWORD⏎  value: §⏎
  kind: Secret⏎data:⏎  db: §⏎
  **Password:** §
  the password is ´§´
  my password is § by the way
  The password for the NAS is §.
  change the wifi password to §
  here is the password:⏎§
  user bob password §
  mein Passwort ist §
  Das WLAN-Passwort lautet §
  mi contraseña es §
  mon mot de passe est §
  minha senha é §
  la mia password è §
  mijn wachtwoord is §
  moje hasło to: §
  mật khẩu của tôi là §
  пароль от сервера: §
  我的密码是§，谢谢
  パスワードは§です
  비밀번호는 §입니다`);

/** Where a word could stand too. */
const LOOSE_PLACES = lines(`
  wifi password §
  the wifi key is §
  wifi密码§
  my password's §
  login: bob / §
  log in with bob / §
  kata sandi saya §
  bw unlock §
  jdbc:oracle:thin:scott/§@db:1521:shop
  sign in as admin with §.
  kubectl create secret generic db --from-literal=db=§
  npm config set _authToken §
  log in with pw §
  § is my password
  | password | § |
  şifrem §
  мой пароль §
  मेरा पासवर्ड § है
  كلمة المرور هي §
  I forgot the password, I think it was §
  deploy -u bob -p §
  the API key is §
  my token for the router is §`);

const masks = (place: string, secret: string): boolean =>
  maskSecrets(place.replace('§', () => secret)) === place.replace('§', MASK);

test.each(['Zq7wKx91mb', 'bluegiraffe', 'k9/Zq7w&x#1', '$Zq7w@Kx91', '*hunter2%'])(
  'the password %s is masked wherever one plainly stands, and nothing else is',
  (secret) => expect(PLAIN_PLACES.filter((place) => !masks(place, secret))).toEqual([]),
);

test('a word that looks like a password is masked wherever one is spoken of', () => {
  expect(LOOSE_PLACES.filter((place) => !masks(place, 'Zq7wKx91mb'))).toEqual([]);
});

test.each([
  ...TOKENS.map((token) => ['use § now', token]),
  ['id §', `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ['export AWS_SECRET_ACCESS_KEY=§ && go', `${RANDOM}/+x`],
  ['AWS_SESSION_TOKEN=§', RANDOM],
  ['aws configure set aws_secret_access_key §', `wJalr/K7MD/${RANDOM}`],
  ['DB_PASSWORD="§"', 'correct horse'],
  ['my passphrase is §', 'correct horse battery staple'],
  ['my PIN is §', '4821'],
  ['{"apiKey": "§", "n": 1}', RANDOM],
  ['curl -H "Authorization: Bearer §" x', RANDOM],
  ['curl -H "X-Api-Key: §" x', RANDOM],
  ["curl -b '§' x", `sessionid=${RANDOM}`],
  ['{"Cookie": "§"}', `sid=${RANDOM}; theme=dark`],
  ['https://x.example/?access_token=§&page=2', RANDOM],
  ['https://x.example/v1?q=Oslo&key=§', RANDOM],
  ['git clone https://§@git.example/a.git', RANDOM],
  ['a\n§\nb', `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${RANDOM}\n-----END RSA PRIVATE KEY-----`],
])('the secret in %j is masked, and nothing else', (place, secret) => {
  expect(maskSecrets(place.replace('§', secret))).toBe(place.replace('§', MASK));
});

test('ordinary commands, output and talk hold no secret', () => {
  const ordinary = lines(String.raw`
    commit 9fceb02d0ae598e95dc970b74767f19372d61af8
    id 550e8400-e29b-41d4-a716-446655440000 call_Zq7Lm2Xv9Rt4Bn8Kc3Wd6Yh1
    mkdir -p build/v2 && cp -p a1b2c3.txt out && ssh -p 2222 nas && scp -P 22 a nas:
    docker run -u 1000 -p 8080:80 nginx && docker compose -p shop2 up
    journalctl -u nginx -p err && sudo -u www mkdir -p cache2024
    mysql -u root -p shop && psql -p 5432 -U app && redis-cli -p 6379 ping
    ssh login.example -p 22 && cat /etc/passwd && grep -a token app.log
    redis-cli -a "$REDIS_PASSWORD" ping && docker login -u bob --password-stdin
    curl -b cookies.txt -H "Authorization: Bearer $TOKEN" https://x.example:8080/a@b
    API_KEY=$API_KEY password=<yours> token = os.environ["T"] secret={{ vault }}
    DB_PASSWORD_FILE=/run/secrets/db TOKEN_EXPIRES_AT=2026-01-01T10:00:00Z
    read -s -p "Password: " reply && echo "done"
    input_tokens: 123456, max_tokens=4096, next_page_token=a1b2c3d4e5
    Error: the password is incorrect; invalid token: expired
    The password is stored in the vault. Das Passwort ist falsch. 密码错误
    Failed password for invalid user admin123 from 10.0.0.7 port 51234 ssh2
    FATAL: password authentication failed for user "app2024"
    reset the password for user deploy01 on web-01.example.com
    Password last changed 2026-03-01, expires in 30 days
    sudo: a password is required
    passwd: password updated successfully
    la contraseña es demasiado corta
    echo done | cat - /etc/passwd
    page.fill("#password", secret); bw unlock --raw
    PasswordAuthentication no
    --- PASS: TestParse2 (0.00s), 12 passed, pass rate 98%
    {"key": "PROJ-1234", "author": "bob2024", "session_key": "agent:main:telegram:dm:12345"}
    pip install scikit-learn sk-learn-extras-for-everything task-runner-for-everything-2
    from huggingface_hub import hf_hub_download_with_progress
    image registry.example:5000/app@sha256:9fceb02d0ae598e95dc970b74767f193
    PWD=/home/op/work sort_key=created2`);
  expect(ordinary.filter((text) => findSecrets(text).length > 0).map(maskSecrets)).toEqual([]);
});

test('a field is secret by its name', () => {
  const fields = {
    password: 'bluegiraffe',
    apiKey: RANDOM,
    Cookie: `sid=${RANDOM}`,
    key: 'Enter',
    token_count: '12ab34',
    path: RANDOM,
  };
  expect(
    Object.entries(fields).flatMap(([name, value]) => (isSecretField(name, value) ? [name] : [])),
  ).toEqual(['password', 'apiKey', 'Cookie']);
});

test('a token is masked whatever surrounds it', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom(...TOKENS), fc.string(), (before, token, after) => {
      expect(maskSecrets(`${before} ${token} ${after}`)).not.toContain(RANDOM);
    }),
  );
});

test('masking twice changes nothing, but finishes what an earlier release began', () => {
  const masked = [...PLAIN_PLACES, ...LOOSE_PLACES].map((place) => place.replace('§', MASK));
  expect(masked.filter((text) => maskSecrets(text) !== text)).toEqual([]);
  expect(maskSecrets(`DB_PASSWORD=${MASK}&Kx91mb`)).toBe(`DB_PASSWORD=${MASK}`);
});
