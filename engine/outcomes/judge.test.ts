import { expect, test } from 'vitest';
import { call, episode, sh } from '../../e2e/support/episode.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import { outcomeWord } from '../../shared/outcome.ts';
import { judge } from './judge.ts';

const at = '2026-01-01T09:00:00.000Z';
const skills = [{ name: 'publish', via: 'slash' as const, text_hash: null }];
const push = sh('./tool push', 'pushed');
const broken = sh('./tool push', 'error: no remote', 1);
const then = (request: string, rest: Partial<Episode> = {}): Episode => episode(request, [], { at, ...rest });
const patch = call('skill_manage', { action: 'patch', name: 'publish' }, { success: true });
const draft = call('write_file', { path: 'a.md' });

const send = (target: string, message: string, result = {}): Step =>
  call('send_message', { action: 'send', target, message }, result);
const bounced = send('ana', 'Hi', { error: 'unknown target' });
const stopped = (error: string): Step => call('terminal', push.args, { status: 'blocked', error });
const fetched = (...results: object[]): Step => call('web_extract', {}, { results });
const lost = { url: 'a', content: '', error: 'Gateway timeout' };
const gone = sh('rm a.lock', 'rm: a.lock: No such file or directory', 1);
const down = sh('curl -I https://a.example', 'HTTP/1.1 502 Bad Gateway');
const unanswered = { ending: 'no_reply' as const, reply: null };

const CASES: [string, string, string, Step[], Partial<Episode>?, Episode?][] = [
  ['a run with no error', 'clean', 'clean_run', [push]],
  ['an error at the end', 'failure', 'error_standing', [broken]],
  [
    'an error followed only by a look around',
    'failure',
    'error_standing',
    [broken, sh('./tool status', 'idle'), sh('cat x', 'y')],
  ],
  ['an error put right', 'clean', 'error_recovered', [broken, sh('./tool push --remote a', 'pushed')]],
  ['a change that failed, and then other work', 'unknown', 'error_bypassed', [sh('mv a b', 'busy', 1), push]],
  ['a try that failed, and then another way', 'clean', 'error_bypassed', [sh('./old', 'no', 1), push]],
  ['a delivery that failed, whatever came after', 'failure', 'error_standing', [draft, bounced, draft]],
  ['a delivery that worked the second time', 'clean', 'error_recovered', [bounced, send('ana@work', 'Hi')]],
  ['a delivery to someone else', 'failure', 'error_standing', [bounced, send('bo', 'Lunch?')]],
  [
    'a list of recipients after a failed delivery',
    'failure',
    'error_standing',
    [bounced, call('send_message', { action: 'list' }, { targets: 'bo' })],
  ],
  ['a failed look after the work', 'clean', 'error_standing', [push, sh('cat notes.txt', 'cat: no', 1)]],
  [
    'an all-clear, though the file to check was not there',
    'failure',
    'error_standing',
    [sh('uptime', 'up'), sh('cat /srv/tank.log', 'cat: gone', 1), sh('grep -r LOW /srv', '', 1)],
    { kind: 'cron', request: 'Check tank.log', reply: 'All is well.' },
  ],
  [
    'digging after the job had run',
    'clean',
    'error_incidental',
    [sh('python3 poll.py'), sh('python3 poll.py -v', 'bad option', 2), sh('cat poll.out', 'cat: gone', 1)],
    { kind: 'cron', request: 'Run poll.py', reply: '[SILENT]' },
  ],
  [
    "a failure in the job's second command",
    'failure',
    'error_standing',
    [sh('shop orders --new', '[]'), sh('shop orders --late', 'no database', 1)],
    { kind: 'cron', request: 'Run shop orders --new, then shop orders --late', reply: '[SILENT]' },
  ],
  [
    'an all-clear after a read that fell back on an echo',
    'unknown',
    'unsupported',
    [sh('tail tank.log 2>/dev/null || echo gone', 'gone')],
    { reply: 'The tank is fine.' },
  ],
  [
    "an all-clear without running the job's script",
    'unknown',
    'unsupported',
    [],
    { kind: 'cron', request: 'Run ~/bin/poll.py and report', reply: 'All quiet.' },
  ],
  ['a reply that breaks off', 'unknown', 'unsupported', [draft], { reply: 'Next I publish it:' }],
  [
    'a service that answers with an error code',
    'failure',
    'hidden_error',
    [sh('./tool push', '{"error_code": 7}')],
  ],
  ['a service that answers with code 0', 'clean', 'clean_run', [sh('./tool push', '{"errcode": 0}')]],
  ['no page fetched', 'failure', 'error_standing', [fetched(lost)]],
  [
    'one page of two fetched',
    'clean',
    'clean_run',
    [fetched(lost, { url: 'b', content: 'Text', error: null })],
  ],
  ['tidying up what was gone', 'clean', 'error_incidental', [push, gone]],
  ['removing a file that was not found', 'failure', 'error_standing', [gone]],
  [
    'an unknown option for a silent script',
    'clean',
    'error_incidental',
    [sh('./poll.sh'), sh('./poll.sh --debug', 'what?', 2)],
  ],
  [
    'a site that is down, as its monitor reports',
    'clean',
    'clean_run',
    [down],
    { kind: 'cron', reply: 'Status: 502' },
  ],
  [
    'a site that is down, and a silent monitor',
    'failure',
    'hidden_error',
    [down],
    { kind: 'cron', reply: '[SILENT]' },
  ],
  [
    'a site that is down after the work',
    'failure',
    'hidden_error',
    [push, down],
    { kind: 'cron', reply: 'Status: 502' },
  ],
  [
    'an error pasted back, and a rewrite',
    'failure',
    'reworked',
    [draft],
    {},
    then('$ node a.js\nTypeError: x', { steps: [draft] }),
  ],
  ['nothing to commit', 'clean', 'harmless_exit', [sh('git commit -am x', 'nothing to commit', 1)]],
  ['a note that was asked for', 'clean', 'no_steps', [call('memory', {}, { success: true })], { skills: [] }],
  [
    'no answer after one error upon another',
    'failure',
    'error_standing',
    [broken, { ...broken }],
    unanswered,
  ],
  ['no answer after one error', 'unknown', 'provider_error', [broken], unanswered],
  ['a call that a guard stopped, then done properly', 'clean', 'clean_run', [stopped('Bad workdir'), push]],
  ["a way round the person's no", 'unknown', 'denied', [stopped('BLOCKED: User denied'), push]],
  ['an error behind exit 0', 'failure', 'hidden_error', [sh('./tool push', 'ERROR: no remote')]],
  [
    'a long run with errors put right',
    'clean',
    'error_recovered',
    [broken, broken, broken, ...Array<Step>(20).fill(push)],
  ],
  ['a search with no match', 'clean', 'harmless_exit', [sh('grep x y', '', 1)]],
  [
    'a missing file that was asked about',
    'clean',
    'clean_run',
    [sh('ls a', 'ls: a: No such file or directory', 2)],
    { request: 'Does a exist?' },
  ],
  ['a run that imported nothing', 'unknown', 'did_nothing', [sh('./import', 'imported 0 rows')]],
  ['a check after the work', 'confirmed', 'check_passed', [push, sh('npm test', '9 passed')]],
  ['a check before the work', 'clean', 'clean_run', [sh('npm test', '9 passed'), push]],
  ['an admission', 'failure', 'admission', [push], { reply: "I wasn't able to publish it." }],
  [
    'news of other failures',
    'clean',
    'clean_run',
    [push],
    { reply: "Two jobs failed. I couldn't find any other errors." },
  ],
  [
    'a refusal by a rule',
    'unknown',
    'declined',
    [push],
    { reply: 'I cannot publish on Fridays: the policy forbids it.' },
  ],
  [
    'a refusal for want of something',
    'failure',
    'admission',
    [push],
    { reply: "I can't publish because the key is missing." },
  ],
  ['a correction', 'failure', 'correction', [push], {}, then("that's the wrong branch")],
  ["someone else's complaint", 'clean', 'clean_run', [push], {}, then("that's wrong", { sender: 'other' })],
  [
    'an apology in the next turn',
    'failure',
    'apology',
    [push],
    {},
    then('hm, Tuesday?', { reply: "You're right. Fixed." }),
  ],
  [
    'an objection and a rewrite',
    'failure',
    'correction',
    [draft],
    {},
    then('the total is 40', { steps: [draft] }),
  ],
  [
    'a further wish and a rewrite',
    'clean',
    'clean_run',
    [draft],
    {},
    then('also say that it is late', { steps: [draft] }),
  ],
  ['the same request again', 'unknown', 'repetition', [push], {}, then('Publish release 12, please')],
  ['a like request for something else', 'clean', 'clean_run', [push], {}, then('publish release 13')],
  ['thanks', 'confirmed', 'thanks', [push], {}, then('thanks')],
  ['thanks for bad news', 'failure', 'error_standing', [broken], {}, then('thanks')],
  [
    'a patch in the next turn',
    'unknown',
    'skill_patched',
    [push],
    {},
    then('update the skill', { steps: [patch] }),
  ],
  [
    'a denial',
    'unknown',
    'denied',
    [call('terminal', {}, { status: 'blocked' })],
    { reply: "I couldn't do it." },
  ],
  ['an interrupt', 'unknown', 'interrupted', [broken], { ending: 'interrupted' }],
  ['an outage', 'unknown', 'provider_error', [], { ending: 'no_reply', reply: null }],
  ['mere talk', 'unknown', 'no_steps', [], { skills: [] }],
];

test.each(CASES.map(([name, word, code, steps, rest, next]) => ({ name, word, code, steps, rest, next })))(
  '$name is $word, on the evidence of $code',
  ({ word, code, steps, rest, next }) => {
    const outcome = judge(episode('publish release 12', steps, { at, skills, ...rest }), next ? [next] : []);
    expect(outcomeWord(outcome)).toBe(word);
    expect(outcome.evidence.map((each) => each.code)).toContain(code);
  },
);

test('evidence names the step and quotes what it printed', () => {
  expect(judge(episode('publish', [broken])).evidence[0]).toMatchObject({
    detail: '`./tool push` failed with “error: no remote”, so it was never delivered.',
    call_id: broken.call_id,
  });
});

test.each([
  ['psql -f load.sql', 'psql:load.sql:4: ERROR:  relation "orders" does not exist'],
  ['./deploy', '[2026-02-01 10:00:01] FATAL could not acquire lock'],
  ['php import.php', 'PHP Fatal error:  Uncaught PDOException'],
  ['curl -s https://feed.example', '<html><head><title>502 Bad Gateway</title></head></html>'],
  ['./upload', 'Uploaded 0 of 25 files (25 failed)'],
])('%s fails behind exit 0, whatever stands before the error on its line', (command, output) => {
  expect(judge(episode('run it', [sh(command, output)])).evidence[0]?.code).toBe('hidden_error');
});

test.each([
  ['git config --get user.signingkey', ''],
  ['dpkg -s nginx', "dpkg-query: package 'nginx' is not installed and no information is available"],
  ['crontab -l', 'no crontab for op'],
])('%s answers "none" by exit 1', (command, output) => {
  expect(judge(episode('have a look', [sh(command, output, 1)])).outcome).toBe('success');
});

test.each([
  ['failure', 'The server refused it, so the report has not been published.'],
  ['failure', "I'm stuck: the tool needs a licence key."],
  ['success', 'It is already up to date, so nothing was copied.'],
  ['success', 'The log says "unable to connect to database" 14 times.'],
  ['success', 'Two customers were unable to log in on Monday.'],
  ['success', 'Sorry to keep you waiting! It is published.'],
  ['success', 'Your inbox:\n- **Bank**: the transfer could not be made\n- **Jo**: lunch?'],
  ['failure', '抱歉，我没能发布这个版本。'],
  ['failure', 'Em chưa đăng được bản này vì thiếu quyền.'],
])('a clean run is a %s when the agent says %j', (outcome, reply) => {
  expect(judge(episode('publish', [push], { reply })).outcome).toBe(outcome);
});
