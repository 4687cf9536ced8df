import { expect, test } from 'vitest';
import { reactionIn } from './reaction.ts';

function kindOf(message: string): string | null {
  const { objection, thanks } = reactionIn(message);
  if (objection.chance >= 0.55) return 'complaint';
  return thanks.chance >= 0.75 ? 'thanks' : null;
}

test.each([
  "That's wrong",
  'no, I meant the staging one',
  'You forgot the attachment',
  'it didn’t work',
  'still getting a 500',
  'Thanks, but that is not the right month',
  'wrong customer',
  'Das stimmt so nicht',
  'Eso está mal',
  'ça ne marche pas',
  'Não funcionou',
  'Это неправильно',
  '不对，是上个月',
  '違います',
  '👎',
])('%j is a complaint', (message) => expect(kindOf(message)).toBe('complaint'));

test.each([
  'thanks!',
  'Perfect, now the next one',
  'great, nothing wrong there',
  'that worked',
  'Danke dir',
  'merci',
  '谢谢',
  '👍',
])('%j is thanks', (message) => expect(kindOf(message)).toBe('thanks'));

test.each([
  "No, that's all",
  'no thanks',
  'No problem',
  "What's wrong with the printer?",
  'Is the build still failing?',
  "If it doesn't work, roll back",
  'My mistake, I gave you the wrong date',
  'Which invoices went to the wrong address?',
  'Send the report to the whole team by Friday, thanks',
  'Thanks anyway',
  'Great Western trains to Bath',
  'Nein danke',
  'Explain this:\n```\nthat is wrong\n```',
  'Fix the error in the footer',
])('%j is neither', (message) => expect(kindOf(message)).toBeNull());
