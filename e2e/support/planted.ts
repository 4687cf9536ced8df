import { put, skillText } from './files.ts';
import { stage } from './staged-files.ts';
import { ran, reply, type StateWriter, tool, user } from './state-writer.ts';

/** Puts `text` in every part of a history that the desk reads: the skill `sync`, a cron job, and a chat. */
export function plant(home: string, hermes: StateWriter, text: string): void {
  put(home, 'skills/sync/SKILL.md', skillText('sync'));
  const job = { id: 'job1', name: `Nightly ${text}`, prompt: `sync ${text}`, skills: ['sync'] };
  put(home, 'cron/jobs.json', JSON.stringify({ jobs: [job] }));
  const view = () =>
    tool('skill_view', { name: 'sync' }, { success: true, name: 'sync', content: skillText('sync', text) });
  const failed = () =>
    tool('terminal', { command: `bin/sync ${text}` }, { output: `error: refused ${text}`, exit_code: 2 });
  const cron = '[IMPORTANT: You are running as a scheduled cron job. Report briefly.]\n\n';
  for (let day = 1; day <= 4; day++) {
    hermes.session(`good${day}`, [
      user(`sync the books with ${text}`),
      ...view(),
      ...ran(`bin/books ${text}`, text),
      reply(`Synced ${text}`),
      user('thanks, perfect'),
      reply('Welcome.'),
    ]);
    hermes.session(`bad${day}`, [
      user(`sync the bank ${text}`),
      ...view(),
      ...failed(),
      reply(`It failed: ${text}`),
    ]);
    hermes.session(
      `cron_job1_2026120${day}_070000`,
      [user(cron + job.prompt), ...view(), ...ran('bin/sync --all', text), reply(text)],
      { source: 'cron' },
    );
  }
  hermes.session(
    'chat',
    [
      user(text),
      ...tool('skill_view', { name: text }, { success: true, name: text, content: text }),
      ...tool('skill_manage', { action: 'patch', name: text }, { success: false, error: text }),
      ...tool(text, { [text]: [{ text }] }, text),
      reply(text),
      user(`no, that is wrong: ${text}`),
    ],
    {
      source: 'telegram',
      user_id: '7',
      chat_type: 'dm',
      display_name: text,
      title: text,
      cwd: text,
      model: text,
    },
  );
}

/** Puts `text` in a skill and in a staged write, which the desk keeps exactly. */
export function plantInSkills(home: string, text: string): void {
  const content = (name: string): string =>
    `---\nname: ${name}\ndescription: ${JSON.stringify(text)}\ntags: [${JSON.stringify(text)}]\n---\n## ${text}\n\n${text}\n`;
  put(home, 'skills/sync/SKILL.md', content('sync'));
  stage(home, 'planted', { action: 'create', name: 'fresh', content: content('fresh') });
}
