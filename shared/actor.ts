import { Refusal } from './reason.ts';

/** Who is acting. The host decides this; a caller cannot claim it. */
export interface Actor {
  kind: 'operator' | 'agent' | 'desk';
  /** The operating system's user name for the operator. */
  name: string;
  /** For a chat command: who typed it, as `platform:sender`. */
  sender?: string;
}

export const THE_DESK: Actor = { kind: 'desk', name: 'desk' };

/** How the audit log, versions and approvals name an actor. */
export function actorLabel(actor: Actor): string {
  if (actor.kind === 'operator') return `operator:${actor.name}`;
  return actor.sender ? `${actor.kind}:${actor.sender}` : actor.kind;
}

/** Fixed rule 7: the agent may read, propose and switch off; only the operator approves or switches on. */
export function requireOperator(actor: Actor, action: string): void {
  if (actor.kind !== 'operator') {
    throw new Refusal('operator_only', `Only the operator can ${action}. Use the app or your own terminal.`);
  }
}
