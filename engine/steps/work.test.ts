import { describe, expect, it } from 'vitest';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { pinCall } from '../reflexes/program/pin.ts';
import { sameWork, type StepWork, workOf, workOfRun } from './work.ts';

const sh = (command: string, more: object = {}): ToolCall => ({
  tool: 'terminal',
  args: { command, ...more },
});
const read = (path: string, more: object = {}): ToolCall => ({ tool: 'read_file', args: { path, ...more } });

function only(call: ToolCall | string): StepWork {
  const works = workOf(typeof call === 'string' ? sh(call) : call);
  expect(works).toHaveLength(1);
  return works[0] as StepWork;
}

describe('the work of a call', () => {
  it.each<[ToolCall | string, ToolCall | string]>([
    ['probe --all', sh('timeout 30 probe --all 2>&1 || true', { timeout: 60, background: false })],
    ['probe --all', 'probe "--all" --no-color; echo "rc=$?"'],
    ['python3 /srv/a/probe.py -v', 'cd /srv/a && python probe.py -v'],
    ['/srv/a/round.sh', sh('bash ./round.sh', { workdir: '/srv/a/' })],
    ['cd ~/books && sync-books "$(date +%Y)"', sh('sync-books $(date +%Y)', { workdir: '/home/ann/books' })],
    ['cd /srv/a && ./x # note', pinCall(sh('./x # note'), '/srv/a')],
    ['$HOME/bin/x', '/Users/ann/bin/x'],
    ['curl -fsSL -m 5 "https://h.example/a?b=1" | jq .', 'curl https://h.example/a?b=1'],
    ['tail -14 /var/log/x', 'cd /tmp && tail -n 14 /var/log/x'],
    [read('/run/x.json', { limit: 50, offset: 1 }), 'cd /run; cat ./x.json'],
    ['source env.sh && x  "a"', pinCall(sh("source env.sh && x 'a' 2>&1"), '/srv')],
    ["python3 - <<'END'\nprint(1)\nEND", pinCall(sh("python - <<'END'\nprint(1)\nEND"), '/srv')],
  ])('is the same for %j and %j', (a, b) => {
    expect(only(a).key).toBe(only(b).key);
    expect([sameWork(only(a), only(b)), sameWork(only(b), only(a))]).toEqual([true, true]);
  });

  it.each([
    ['./x.sh', 'cd /srv/a && ./x.sh'],
    ['cd /srv/a && load /srv/a/in.csv', 'cd /srv/a && load in.csv'],
    ['cd books && make', 'cd /srv/books && make'],
  ])('may be the same for %s and %s', (a, b) => {
    expect(sameWork(only(a), only(b))).toBe(true);
  });

  it.each<[ToolCall | string, ToolCall | string]>([
    ['probe --all', 'probe --some'],
    ['/srv/a/run.sh', '/srv/b/run.sh'],
    ['cd /srv/a && make', 'cd /srv/b && make'],
    ['cd /srv/a && /opt/x.sh', 'cd /srv/b && /opt/x.sh'],
    ['du -s /home/ann', 'du -s /home/bob'],
    ['rm *.log', "rm '*.log'"],
    ['x "$A"', "x '$A'"],
    ['x > out', 'x >> out'],
    ['x | y', 'x "|" y'],
    ['rsync -a ./a/ b', 'rsync -a a b'],
    ['curl -s -X DELETE h', 'curl -s h'],
    ['curl h | jq .name', 'curl h'],
    ['A=1 x', 'A=2 x'],
    ['x', sh('x', { background: true })],
    ['x || y', 'x'],
    [read('/a', { offset: 40 }), 'cat /a'],
    ['cat > f <<END\na\nEND', 'cat > f <<END\nb\nEND'],
  ])('differs for %j and %j', (a, b) => {
    expect(sameWork(only(a), only(b))).toBe(false);
  });

  it('gives each command of a line as a call of its own', () => {
    const works = workOf(
      sh('cd /srv && a 2>&1 && echo --- ; cd sub\nb 2>&1 | sort; sleep 2', { timeout: 9 }),
    );
    expect(works.map(({ call }) => call.args)).toEqual([
      { command: 'a', timeout: 9, workdir: '/srv' },
      { command: 'b 2>&1 | sort', timeout: 9, workdir: '/srv/sub' },
    ]);
  });

  it.each([
    'A=$(a); b $A',
    'export A=1 && b',
    'set -e; a; b',
    'a & b',
    'a; test $? = 0',
    'a && b || c',
    'a "',
  ])('keeps `%s` whole', (command) => {
    expect(only(command).call.args.command).toBe(command);
  });

  it('follows the shell from call to call, but not out of a subshell', () => {
    const places = workOfRun([sh('cd /srv'), sh('(cd /tmp; a)'), sh('b')]).map((works) =>
      works.map(({ place }) => place),
    );
    expect(places).toEqual([[], ['/tmp'], ['/srv']]);
  });
});
