import type { Actor } from '../../../shared/actor.ts';
import type { Speaker } from '../../../shared/bridge.ts';
import { explain } from '../../../shared/explanation.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { SkillRow } from '../../../shared/record.ts';
import { OWNER, personOf } from '../../episodes/people.ts';
import { isAtTheMachine } from '../../hermes/turn.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { findDecision, latestDecisionOf, type Logged } from '../decisions.ts';
import { moveReflex } from '../moves.ts';
import { belongsTo } from '../rules.ts';
import { setSwitch, switchesFor } from '../switches.ts';
import { reportWrong } from '../wrong.ts';

const SKILLS_SHOWN = 25;

const USAGE = [
  '/reflex why [ID]: how your last request was routed, and why',
  '/reflex wrong [ID] [WHAT]: your last request was served wrongly; suspends the reflex',
  '/reflex off [NAME]: switch off routing, or one reflex or skill; unless you are the owner, for your own requests',
  '/reflex insights: how each skill is doing',
].join('\n');

export interface ChatCommand {
  words: string;
  from: Speaker | null;
  skills: () => Promise<SkillRow[]>;
}

/** Whatever comes through Hermes has the agent's rights, whoever typed it. */
function actorOf(from: Speaker | null): Actor {
  return {
    kind: 'agent',
    name: 'hermes',
    sender: from?.sender ? `${from.platform}:${from.sender}` : undefined,
  };
}

function ownDecision(desk: Desk, from: Speaker | null, id?: string): Logged {
  const person = from && personOf(desk, from);
  if (!from || person === null)
    throw new Refusal('nobody', 'Reflexes and hints serve nobody in a shared chat. Ask in a private one.');
  const platforms = isAtTheMachine(from.platform) ? ['cli', 'tui', 'desktop'] : [from.platform];
  const decision = id ? findDecision(desk, id) : latestDecisionOf(desk, person, platforms);
  if (!decision || !belongsTo(decision.person, person))
    throw new Refusal('no_decision', 'No such request of yours is on record.');
  return decision;
}

/** Who typed a command. A shared chat's requests are nobody's, but a command in one is still its sender's. */
function senderOf(desk: Desk, from: Speaker | null): string | null {
  return from && personOf(desk, { ...from, shared_chat: false });
}

function switchOff(desk: Desk, from: Speaker | null, name: string): string {
  const [actor, person] = [actorOf(from), senderOf(desk, from)];
  if (person === null)
    return 'Hermes did not say who you are, so no reflex or hint serves you, and nothing was switched.';
  const afterwards = 'from the next request. Only the operator can switch it on again, in Reflex Desk.';
  const named = reflexesCalled(desk, name).filter(
    ({ file }) => person === OWNER || belongsTo(file.when.scope.person, person),
  );
  if (named.length > 0) {
    for (const { id } of named)
      moveReflex(desk, actor, { name: id, state: 'disabled', reason: 'Switched off in chat.' });
    return `The reflex ${name} is off ${afterwards}`;
  }
  if (person !== OWNER) {
    setSwitch(desk, actor, { on: false, name: 'routing', person });
    return `Routing is off for your own requests ${afterwards} Other people's requests and cron jobs go on as before: only the owner can switch those off.`;
  }
  setSwitch(desk, actor, { on: false, name: 'routing', skill: name || undefined });
  return `Routing is off ${name && `for the skill ${name} `}${afterwards}`;
}

function skillTable(skills: SkillRow[]): string {
  const used = skills
    .filter(({ use_count }) => use_count > 0)
    .sort((a, b) => Number(b.failing !== null) - Number(a.failing !== null) || b.use_count - a.use_count);
  if (used.length === 0)
    return 'No skill has been used yet, or the desk has not read this home. Open Reflex Desk.';
  const rows = used
    .slice(0, SKILLS_SHOWN)
    .map(({ name, success_count, failure_count, confidence_score, tier, failing }) => {
      const confidence = confidence_score === null ? '-' : `${Math.round(confidence_score * 100)}%`;
      return [name, success_count, failure_count, confidence, failing ? 'FAILING' : tier].map(String);
    });
  const table = [['skill', 'ok', 'failed', 'confidence', 'tier'], ...rows];
  const width = (column: number): number => Math.max(...table.map((row) => row[column]?.length ?? 0));
  const lines = table.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
  const more = used.length > SKILLS_SHOWN ? [`${used.length - SKILLS_SHOWN} more are in Reflex Desk.`] : [];
  return ['```', ...lines, '```', ...more].join('\n');
}

async function carryOut(desk: Desk, { words, from, skills }: ChatCommand): Promise<string> {
  const [, verb = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(words.trim()) ?? [];
  switch (verb.toLowerCase()) {
    case 'why':
      return explain(ownDecision(desk, from, rest));
    case 'wrong': {
      const [, id, what = rest] = /^([0-9a-f]{12})\b\s*(.*)$/s.exec(rest) ?? [];
      const decision = ownDecision(desk, from, id);
      reportWrong(desk, actorOf(from), decision, what.slice(0, 2000) || 'No reason was given.');
      return `Noted. The reflex ${decision.reflex} is suspended, and the operator has been told. What it did has not been undone.`;
    }
    case 'off':
      return switchOff(desk, from, rest);
    case 'on':
      return 'Only the operator can switch routing on: in Reflex Desk, or with `reflex-desk routing on` in a terminal.';
    case 'insights':
      return from && personOf(desk, from) === OWNER
        ? skillTable(await skills())
        : 'The skill table is for the owner, in a private chat.';
    default:
      return `Routing is ${switchesFor(desk, senderOf(desk, from)).routing ? 'on' : 'off'}.\n${USAGE}`;
  }
}

/** `/reflex …`. Hermes prints the reply as it is, so it holds no control characters. */
export async function answerCommand(desk: Desk, command: ChatCommand): Promise<string> {
  const text = await carryOut(desk, command).catch((error: unknown) => {
    if (error instanceof Refusal) return error.message;
    throw error;
  });
  return text.replace(/[^\P{Cc}\n]/gu, ' ');
}
