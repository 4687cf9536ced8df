import fc from 'fast-check';
import { expect, test } from 'vitest';
import { causeLine } from './cause-line.ts';

const TRACE =
  'Traceback (most recent call last):\n  File "/srv/a.py", line 6, in <module>\n    raise Error("cannot go on")\n';
const json = JSON.stringify;

/** In each output, the cause stands between « and ». */
test.each([
  `${TRACE}«KeyError: 'id'»`,
  `${TRACE}«socket.timeout: timed out»\ncleaning up`,
  `${TRACE}«shop.TillClosed»`,
  `${TRACE}OSError: x\n\nDuring handling of the above exception, another exception occurred:\n\n${TRACE}«app.Abort: no printer»`,
  `Script exited with code 1\nstderr:\n${TRACE}«ValueError: bad date»\nstdout:\nstarting`,
  'Script exited with code 2\nstderr:\n«Sicherung nicht möglich, Ziel fehlt»',
  '«Script exited with code 2»',
  '  File "a.py", line 2\n    print(\n         ^\n«SyntaxError: unexpected EOF»',
  'a.py:3: DeprecationWarning: cannot keep this\n«no rows for March»',
  'usage: a.py [-h]\n«a.py: error: unrecognized arguments: --all»',
  '=== FAILURES ===\n___ test_a ___\n>   assert total == 3\nE   «assert 2 == 3»\n=== 1 failed in 0.1s ===',
  "node:internal/modules/cjs/loader:1228\n  throw err;\n  ^\n\n«Error: Cannot find module 'x'»\nRequire stack:\n- /a.js\n    at f (node:a:1:2) {\n  code: 'MODULE_NOT_FOUND',\n  requireStack: [ '/a.js' ]\n}\n\nNode.js v22.1.0",
  "TypeError: fetch failed\n    at node:a:1:2 {\n  [cause]: «Error: connect ECONNREFUSED 127.0.0.1:80»\n      at f (node:net:1:2) {\n    errno: -111,\n    code: 'ECONNREFUSED'\n  }\n}",
  'npm error code E404\nnpm error «404 Not Found - GET https://registry.example/x»\nnpm error A complete log of this run can be found in: /a.log',
  '«panic: runtime error: index out of range [3] with length 2»\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:8 +0x1d\nexit status 2',
  '# example/app\n«./main.go:9:2: declared and not used: n»',
  'Exception in thread "main" java.lang.RuntimeException: wrapped\n\tat a.B.c(B.java:3)\nCaused by: «java.net.ConnectException: Connection refused»\n\tat a.B.d(Native Method)\n\t... 3 more',
  'Exception in thread "main" «java.lang.NullPointerException»\n\tat a.B.c(B.java:3)',
  '   Compiling a v0.1.0\n«error[E0425]: cannot find value `x`»\n --> src/main.rs:2:5\nerror: could not compile `a`',
  "«a.rb:2:in 'Integer#/': divided by 0 (ZeroDivisionError)»\n\tfrom a.rb:2:in '<main>'",
  '  % Total    % Received\n  0     0    0\r  0  0 --:--:--\r«curl: (6) Could not resolve host: shop.example»',
  "To host.example:a.git\n «! [rejected] main -> main (fetch first)»\nerror: failed to push some refs to 'a'\nhint: Updates were rejected",
  '«git@host.example: Permission denied (publickey).»\nfatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights',
  'Auto-merging a\n«CONFLICT (content): Merge conflict in a»\nAutomatic merge failed; fix conflicts and then commit the result.',
  '«ssh: connect to host a.example port 22: No route to host»\nrsync error: unexplained error (code 255)',
  'cc -c a.c\n«a.c:3:1: error: expected ;»\n    3 | }\nmake: *** [Makefile:2: all] Error 1',
  'step 1\n«./run.sh: line 4: jq: command not found»\nstep 2',
  '\u001b[31m«Fehler: Datei fehlt»\u001b[0m\nAbbruch',
  '開始\n«エラー: 接続できません»\n終了',
  '开始同步\n«上传失败，磁盘已满»\n退出',
  'Controllo: 0 errori\n«Archivio pieno»',
  'Iniciando\n«No se pudo abrir la caja»\nAdiós',
  `job died: ${json(`${TRACE}«KeyError: 'id'»\n`)}`,
  `RuntimeError: ${TRACE.replace(/\s+/g, ' ')}«ValueError: bad date»`,
  'Начало\n«Нет места на диске»',
  '<html>\r\n<head><title>«502 Bad Gateway»</title></head>\r\n<body><center>nginx</center></body></html>',
  '<!DOCTYPE html><html><head><title>Error</title><style>p{a:1}</style></head><body><pre>«Cannot GET /a»</pre></body></html>',
  '<html><title>Shop</title><h1>«503 Wartung»</h1>',
  '{"error": {"type": "auth", "message": "«Key revoked»"}}',
  '{"errors": ["«Name is taken»"]}',
  '{\n  "ok": false,\n  "fehlertext": "«Kasse ist zu»"\n}',
  '{"error": {"message": "«Your balance is too lo»',
  '{\\"error\\": \\"«no seats left»\\"}',
  json({ error: `${TRACE}«KeyError: 7»` }),
  json({ error: { message: 'Provider error', raw: json({ body: json({ detail: '«Model is "busy"»' }) }) } }),
  `${TRACE}«RuntimeError: {'code': 7}»`,
  '  + Exception Group Traceback (most recent call last):\n  |   File "a", line 1\n  | «ExceptionGroup: two (2 sub-exceptions)»',
  'sent {"id": 1} to the till\n«error: no answer»',
  '{"level": "info", "msg": "started"}\n«fatal: disk gone»',
])('the cause in %j', (marked) => {
  expect(causeLine(marked.replace(/[«»]/g, ''))).toBe(/«(.*)»/.exec(marked)?.[1]?.replaceAll('\\', ''));
});

test.each([
  [
    "RuntimeError: Error code: 401 - {'error': {'message': \"Key isn't valid\", 'code': 401}}",
    "RuntimeError: Error code: 401 - Key isn't valid",
  ],
  [json({ fault: json({ http: 409, reason: 'déjà fait', id: 'a1' }, null, 1) }), 'déjà fait (HTTP 409)'],
  ['{"message": "Zu sp\\u00e4t"}', 'Zu spät'],
  ['HTTP 503: <html><title>Down &amp; out</title></html>', 'HTTP 503: Down & out'],
  [
    "thread 'main' panicked at a.rs:2:5:\nno config\nnote: run with x",
    "thread 'main' panicked at a.rs:2:5: no config",
  ],
  ['Error: Zu sp\\u00e4t', 'Error: Zu spät'],
  ['Error: no C:\\new\\u2024\\table', 'Error: no C:\\new\\u2024\\table'],
  ['Error: [object Object]', null],
  [TRACE, null],
  [' \n', null],
])('the cause in %j is %j', (output, cause) => {
  expect(causeLine(output)).toBe(cause);
});

test('a message is found under any number of JSON wrappings', () => {
  const key = fc.constantFrom('error', 'message', 'body', 'x');
  fc.assert(
    fc.property(fc.array(key, { maxLength: 4 }), (keys) => {
      const text = keys.reduce((inner, name) => json({ [name]: inner }), json({ error: 'Till "A" is shut' }));
      expect(causeLine(text)).toBe('Till "A" is shut');
    }),
    { seed: 1 },
  );
});
