import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT, OPERATOR, testDesk } from '../../../e2e/support/desk.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { THE_DESK } from '../../../shared/actor.ts';
import { type Approval, approvalsOf } from '../../reflexes/registry/approvals.ts';
import { checkBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, listReflexes } from '../../reflexes/registry/reflexes.ts';
import { setReflexState, settleReflexes } from '../../reflexes/registry/state.ts';
import { openDesk } from '../../store/desk.ts';
import { rollback } from '../../versions/rollback.ts';
import { scanHome } from '../../versions/scan.ts';
import { findSubject } from '../../versions/subjects.ts';
import { approveReflex, checkReflexApproval } from './approval.ts';
import { reapproveBinding } from './reapproval.ts';
import { rollBackReflex } from './rollback.ts';

function setUp() {
  const made = testDesk('v0.19.0');
  const { desk, home, work } = made;
  scanHome(desk);
  const approve = (command = 'bin/hours {{client}} 1', skill: string | null = 'backup-files') =>
    approveReflex(desk, OPERATOR, {
      skill,
      yaml: reflexYaml([command], { cwd: work }),
      origin: 'mined',
      reason: '',
    });
  const now = () => {
    scanHome(desk);
    return findReflex(desk, 'task');
  };
  const goLive = () => setReflexState(desk, OPERATOR, now(), 'live', 'ready');
  return {
    ...made,
    approve,
    now,
    goLive,
    skill: join(home, 'skills/backup-files'),
    file: join(home, 'skills/backup-files/reflexes/task.yaml'),
  };
}

describe('approving a reflex', () => {
  it('starts each version in shadow, with who and when, and a rollback to the first survives a restart', () => {
    const { desk, approve, goLive, file, clock } = setUp();
    const first = approve();
    const text = readFileSync(file, 'utf8');
    expect(first).toMatchObject({
      state: 'shadow',
      version: 1,
      approved_by: 'operator:op',
      approved_at: clock.now.toISOString(),
    });
    goLive();
    expect(approve('bin/hours {{client}} 2')).toMatchObject({ state: 'shadow', version: 2 });
    goLive();
    rollback(desk, OPERATOR, first, { to: 1, reason: 'worse' });

    const restarted = openDesk(desk.dataDir, desk.home);
    expect(listReflexes(restarted)).toMatchObject([
      { state: 'shadow', version: 3, hash: first.hash, file: first.file },
    ]);
    settleReflexes(restarted);
    const actions = restarted.store.sql("SELECT action FROM audit WHERE subject = 'task'").pluck().all();
    restarted.store.close();
    expect(actions).toEqual([
      'approve',
      'reflex_live',
      'approve',
      'reflex_live',
      'rollback',
      'reflex_shadow',
    ]);
    expect(readFileSync(file, 'utf8')).toBe(text);
  });

  it('is the operator’s alone, though the agent may switch off', () => {
    const { desk, approve, file } = setUp();
    const draft = { skill: 'backup-files', yaml: reflexYaml(['ls']), origin: 'agent', reason: '' };
    expect(() => approveReflex(desk, AGENT, draft)).toThrow('Only the operator');
    expect(existsSync(file)).toBe(false);
    const reflex = approve();
    expect(() => setReflexState(desk, AGENT, reflex, 'live', '')).toThrow('Only the operator');
    expect(setReflexState(desk, AGENT, reflex, 'disabled', '').state).toBe('disabled');
    expect(() => setReflexState(desk, AGENT, reflex, 'shadow', '')).toThrow('Only the operator');
  });

  it('creates a small skill where there is none, once', () => {
    const { desk, approve } = setUp();
    approve('ls', null);
    const second = approve('ls -l', null);
    expect(second).toMatchObject({ skill: 'reflex-task', version: 2 });
    expect(checkBinding(desk, second).holds).toBe(true);
    expect(findSubject(desk, 'task').kind).toBe('reflex');
  });

  it('lets a reflex with no folder into shadow, and no further', () => {
    const { desk } = setUp();
    const reflex = approveReflex(desk, OPERATOR, {
      skill: null,
      yaml: reflexYaml(['ls']),
      origin: 'mined',
      reason: '',
    });
    expect(() => setReflexState(desk, OPERATOR, reflex, 'supervised', '')).toThrow('no folder');
  });

  it('waits until a cron step that sends is decided, and until the name is free', () => {
    const { desk, approve } = setUp();
    const codes = (yaml: string) =>
      checkReflexApproval(desk, { skill: 'bank-sync', yaml }).map(({ code }) => code);
    expect(codes(reflexYaml(['bin/books send 1'], { cron_job: 'j' }, { slots: {} }))).toEqual([
      'cron_cannot_ask',
    ]);
    expect(
      codes(
        reflexYaml(
          [{ args: { command: 'bin/books send 1' }, confirm: false }],
          { cron_job: 'j' },
          { slots: {} },
        ),
      ),
    ).toEqual([]);
    approve();
    expect(codes(reflexYaml(['ls']))).toEqual(['name_taken']);
  });
});

describe('an approval', () => {
  it('does not travel with a copy of the file', () => {
    const { desk, home, approve, skill } = setUp();
    approve();
    cpSync(join(skill, 'reflexes'), join(home, 'skills/finance/bank-sync/reflexes'), { recursive: true });
    scanHome(desk);
    expect(listReflexes(desk).map((reflex) => reflex.skill)).toEqual(['backup-files']);
  });

  it('does not cover an edit on disk, even before a scan has seen it', () => {
    const { desk, approve, goLive, now, file } = setUp();
    approve();
    const live = goLive();
    appendFileSync(file, '# edited\n');
    const check = checkBinding(desk, live);
    expect(check).toMatchObject({ holds: false, fileChanged: true });
    expect(() => reapproveBinding(desk, OPERATOR, live, check.hash)).toThrow('itself has changed');
    expect(now()).toMatchObject({ state: 'suspended', edited: true });
    expect(goLive).toThrow('without approval');
  });

  it('binds the skill’s text, the scripts called and the terminal backend', () => {
    const { desk, home, work, approve, skill } = setUp();
    mkdirSync(join(skill, 'scripts'));
    for (const name of ['main.py', 'imported.py']) writeFileSync(join(skill, 'scripts', name), 'pass\n');
    const reflex = approve(
      'python3 {{skill_dir}}/scripts/main.py && bash -c "cd bin; ./hours a 1" && sh later.sh',
    );
    for (const path of [join(work, 'data/hours.csv'), join(work, 'bin/books')]) appendFileSync(path, '\n');
    expect(checkBinding(desk, reflex).holds).toBe(true);

    const bound = [
      join(skill, 'SKILL.md'),
      join(skill, 'scripts/imported.py'),
      join(work, 'bin/hours'),
      join(work, 'later.sh'),
    ];
    for (const path of bound) appendFileSync(path, '# more\n');
    writeFileSync(join(home, 'config.yaml'), 'terminal:\n  backend: docker\n');
    const changed = checkBinding(desk, reflex).changes.map(({ path }) => path);
    expect(changed.sort()).toEqual([
      '(terminal backend)',
      ...bound.slice(2),
      'SKILL.md',
      'scripts/imported.py',
    ]);
  });

  it('is renewed for the diff that was shown, which puts the reflex back where it was', () => {
    const { desk, work, approve, goLive } = setUp();
    approve();
    const reflex = setReflexState(desk, THE_DESK, goLive(), 'suspended', 'script changed');
    appendFileSync(join(work, 'bin/hours'), '# one\n');
    const shown = checkBinding(desk, reflex).hash;
    appendFileSync(join(work, 'bin/hours'), '# two\n');
    expect(() => reapproveBinding(desk, OPERATOR, reflex, shown)).toThrow('changed again');
    const renewed = reapproveBinding(desk, OPERATOR, reflex, checkBinding(desk, reflex).hash);
    expect([renewed.state, checkBinding(desk, renewed).holds]).toEqual(['live', true]);
  });
});

describe('a rollback turns nothing on', () => {
  it('when the reflex was disabled', () => {
    const { desk, approve, goLive, now } = setUp();
    approve();
    goLive();
    rollback(desk, OPERATOR, setReflexState(desk, OPERATOR, approve('ls'), 'disabled', ''), {
      reason: 'back',
    });
    expect(now().state).toBe('disabled');
  });

  it('when a deleted skill comes back with a reflex that was live', () => {
    const { desk, approve, goLive, now, skill } = setUp();
    approve();
    goLive();
    rmSync(skill, { recursive: true });
    scanHome(desk);
    expect(listReflexes(desk)).toEqual([]);
    rollback(desk, OPERATOR, findSubject(desk, 'backup-files'), { reason: 'back' });
    expect(now().state).toBe('shadow');
  });

  it('though the desk may keep a live reflex running on a version that had been live', () => {
    const { desk, approve, goLive } = setUp();
    const { id, hash } = approve();
    goLive();
    approve('ls');
    const back = rollBackReflex(
      desk,
      THE_DESK,
      goLive(),
      approvalsOf(desk, id)[0] as Approval,
      'two failures',
    );
    expect(back).toMatchObject({ state: 'live', hash, version: 3 });
  });
});
