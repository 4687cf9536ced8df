import { userInfo } from 'node:os';
import { runsUnderHermes } from '../engine/hermes/ancestry.ts';
import type { Actor } from '../shared/actor.ts';

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return process.env.USER ?? 'unknown';
  }
}

/** Who is running this command. No flag changes the answer; docs/routing.md says what can. */
export function currentActor(): Actor {
  return runsUnderHermes() ? { kind: 'agent', name: 'hermes' } : { kind: 'operator', name: userName() };
}
