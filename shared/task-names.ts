import type { TaskRun } from './evaluation.ts';
import { links } from './links.ts';

const TITLES = {
  evaluate: 'Evaluation of',
  improve: 'Improvement of',
  opinion: 'Second opinion on',
  draft: 'Draft for',
};

export const taskTitle = ({ kind, subject }: TaskRun): string => `${TITLES[kind]} ${subject}`;

/** Where a task's result shows. */
export function taskLink({ kind, subject, proposal_id, improvement }: TaskRun): string {
  if (kind === 'opinion') return links.episodes();
  const id = proposal_id ?? improvement?.variants.find((variant) => variant.proposal_id)?.proposal_id;
  if (kind === 'draft' && !id) return links.reflexes;
  return id ? links.proposal(id) : `${links.skill(subject)}?tab=tests`;
}
