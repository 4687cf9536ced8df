import { type Checklist, LINE_TITLES, type ChecklistLine, type Remedy } from '../../shared/checklist.ts';

const MARKS: Record<ChecklistLine['state'], string> = { done: '[x]', todo: '[ ]', waiting: '[.]' };

function commandFor(remedy: Remedy, id: string): string {
  switch (remedy.do) {
    case 'choose_folder':
      return `folder ${id} DIR`;
    case 'decide_steps':
      return `edit ${id} --from FILE  # give ${remedy.steps.map((step) => step.id).join(' and ')} "confirm: false", or end before`;
    case 'approve':
      return `approve ${remedy.proposal}  # after reading \`diff ${remedy.proposal}\``;
    case 'review':
      return `diff ${remedy.proposal}`;
    case 'install_plugin':
      return 'plugin install';
    case 'turn_on':
      return remedy.skill ? `routing on --skill ${remedy.skill}` : 'routing on';
    case 'acknowledge':
      return `reflex acknowledge ${remedy.decision}  # after reading \`why ${remedy.decision}\``;
    case 'confirm':
      return `verdict ${remedy.episode} success  # once you have read that episode`;
    case 'move':
      return `reflex ${remedy.state} ${id}`;
    case 'waive':
      return `reflex live ${id} --waive-shadow REASON  # or wait`;
  }
}

/** `id` is what the operator calls it by: its proposal's id, or its name. */
export function checklistText({ lines }: Checklist, id: string): string {
  const width = Math.max(...Object.values(LINE_TITLES).map(({ length }) => length));
  return lines
    .flatMap(({ id: line, state, detail, remedy }) => [
      `${MARKS[state]} ${LINE_TITLES[line].padEnd(width)}  ${detail}`,
      ...(remedy && state !== 'done'
        ? [`${' '.repeat(width + 6)}$ reflex-desk ${commandFor(remedy, id)}`]
        : []),
    ])
    .join('\n');
}
