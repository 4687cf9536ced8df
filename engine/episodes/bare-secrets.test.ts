import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { type Row, ran, reply, tool, user } from '../../e2e/support/state-writer.ts';

const WORD = 'Zq7wKx91mb';
const printedBy = (command: string): Row[] => [user('look it up'), ...ran(command, `${WORD}\n`)];
const answering = (question: string): Row[] => [user('log in'), reply(question), user(WORD)];

function keptIn(sessions: Row[][]): boolean[] {
  const { hermes, read } = writtenHome();
  for (const [at, rows] of sessions.entries())
    hermes.session(`s${at}`, [...rows, ...ran(`./login.sh bob ${WORD}`), reply('Done.')]);
  const episodes = read();
  return sessions.map((_, at) =>
    JSON.stringify(episodes.filter(({ session_id }) => session_id === `s${at}`)).includes(WORD),
  );
}

test('a secret that was asked for and given bare is masked throughout its session', () => {
  const sessions = [
    answering('What is the password?'),
    answering('Bitte schick mir das Passwort.'),
    answering('Paste your API key:'),
    [user('log in'), ...tool('clarify', { question: 'Admin password?' }, { user_response: WORD })],
    ...['pass show mail/bob', 'op read op://v/i/p', 'echo "$DB_PASSWORD"', 'printenv GH_TOKEN'].map(
      printedBy,
    ),
    ...['cat /run/secrets/db_password', 'security find-generic-password -s nas -w'].map(printedBy),
  ];
  expect(keptIn(sessions)).toEqual(sessions.map(() => false));
});

test('an id that is given bare is kept', () => {
  const sessions = [
    answering('Which order is it?'),
    ...['git log --grep password -1 --format=%h', 'cat last-id', 'echo $BUILD', 'pass ls'].map(printedBy),
    ...['cat next_page_token', 'echo $TOKEN_ID'].map(printedBy),
  ];
  expect(keptIn(sessions)).toEqual(sessions.map(() => true));
});
