import { groupBy } from '../../../shared/group-by.ts';
import { links } from '../../../shared/links.ts';
import type { Waste } from '../../../shared/waste.ts';
import { count, plural } from '../../../shared/words.ts';
import type { Facts } from './facts.ts';
import { type Line, line, open, someOf } from './line.ts';
import { jobsThatFail } from './trouble.ts';

/** The Usage screen and the inbox have the rest. */
const MOST_LINES = 3;

const aboutTokens = (tokens: number): string => `about ${count(Math.round(tokens))} tokens a month`;

const subjectOf = ({ name, cron_job }: Facts['candidates'][number], { jobs }: Facts): string =>
  jobs.find(({ id }) => id === cron_job)?.name ?? name;

function wasteLine(waste: Waste): Line {
  const { job, job_name, tokens, message, remedy, episodes } = waste;
  return line({
    id: `waste:${job}`,
    kind: 'saving',
    title: `${job_name} wastes ${aboutTokens(tokens)}.`,
    link: links.cronJob(job),
    evidence: `${message} ${remedy}`,
    source: { label: 'Examples', link: links.episodes({ ids: episodes }) },
    action: { does: 'remedy', waste },
    stake: tokens,
    size: tokens,
  });
}

/** One for each candidate that has passed its back-test. */
function reflexLines(facts: Facts, waste: Waste[]): (Line & { job: string | null })[] {
  const plans = new Map(
    facts.suggestions.flatMap((plan) =>
      plan.act.does === 'open' ? [[plan.act.proposal, plan] as const] : [],
    ),
  );
  return facts.candidates.flatMap((candidate) => {
    const { id, cron_job: job, tokens_saved_per_month: tokens } = candidate;
    const plan = plans.get(id);
    if (!plan) return [];
    const wasted = waste.find((each) => each.job === job && each.kind === 'silent_runs');
    const saving = tokens > 0 ? `${aboutTokens(tokens)}${job ? ' at its present pace' : ''}` : 'model calls';
    const made = line({
      id: `reflex:${id}`,
      kind: 'saving',
      title: `A reflex for ${subjectOf(candidate, facts)} would save ${saving}.`,
      evidence: [wasted?.message, plan.record].filter(Boolean).join(' '),
      source: { label: 'Its episodes', link: links.episodes({ ids: plan.episodes }) },
      action: open(plan.action, links.proposal(id)),
      stake: tokens,
      size: tokens,
    });
    return { ...made, job };
  });
}

function otherReflexes(facts: Facts, listed: Line[]): Line[] {
  const { candidates } = facts;
  const rest = candidates.filter(({ id }) => !listed.some((each) => each.id === `reflex:${id}`));
  if (rest.length === 0) return [];
  const tokens = rest.reduce((sum, each) => sum + each.tokens_saved_per_month, 0);
  const more = rest.length < candidates.length ? 'more ' : '';
  const waiting = plural(rest.length, `${more}reflex waits`, `${more}reflexes wait`);
  return [
    line({
      id: 'reflexes',
      kind: 'saving',
      title: `${waiting} for your review${tokens > 0 ? `, and would save ${aboutTokens(tokens)}` : ''}.`,
      evidence: someOf(rest.map((each) => subjectOf(each, facts))),
      action: open('Review', links.inboxOf('reflex')),
      stake: -1,
      parts: rest.map(({ id }) => id),
    }),
  ];
}

/** Below this, the unused skills are not worth a line. */
const LEAST_PROMPT_TOKENS = 200;

function unusedSkills({ library }: Facts): Line[] {
  if (!library || library.unused_prompt_tokens < LEAST_PROMPT_TOKENS || library.unused_tokens_per_month === 0)
    return [];
  const { unused, installed, unused_prompt_tokens, unused_tokens_per_month: tokens } = library;
  return [
    line({
      id: 'unused-skills',
      kind: 'saving',
      title: `Skills that were never used cost ${aboutTokens(tokens)}.`,
      evidence: `${unused} of your ${plural(installed, 'skill')} add about ${plural(unused_prompt_tokens, 'token')} to every prompt.`,
      action: open('Tidy the library', `${links.skills}?tab=unused`),
      stake: tokens,
      size: tokens,
    }),
  ];
}

/** The largest savings, one for each job. A job whose work fails is to be put right first, and one that does not run costs nothing. */
export function savingLines(facts: Facts): Line[] {
  const waste = [...groupBy(facts.waste, ({ job }) => job).values()].flatMap((found) => found.slice(0, 1));
  const stopped = facts.incidents.flatMap(({ kind, open_jobs }) => (kind === 'not_running' ? open_jobs : []));
  const troubled = new Set([...jobsThatFail(facts), ...stopped]);
  const reflexes = reflexLines(facts, waste).filter(({ job }) => job === null || !troubled.has(job));
  const unserved = waste.filter(
    ({ job }) => !troubled.has(job) && !reflexes.some((each) => each.job === job),
  );
  const best = [...reflexes, ...unserved.map(wasteLine), ...unusedSkills(facts)]
    .sort((a, b) => b.stake - a.stake)
    .slice(0, MOST_LINES);
  return [...best, ...otherReflexes(facts, best)];
}
