import { z } from 'zod';
import { BridgeRequest, PROTOCOL, type TurnEnded } from '../../../shared/bridge.ts';
import { messageOf } from '../../../shared/reason.ts';
import type { SkillRow } from '../../../shared/record.ts';
import { guardSettings } from '../../review/guard.ts';
import type { Desk } from '../../store/desk.ts';
import { approvedReflexSet } from '../select.ts';
import { warningFor } from '../hints/skill-status.ts';
import { refuseSkillWrite } from '../skill-guard.ts';
import { readSwitches } from '../switches.ts';
import { answerCommand } from './chat.ts';
import { endTurn } from './ending.ts';
import { HistoryNotes } from './history-notes.ts';
import { type Answered, Turns } from './turns.ts';

export interface BridgeHost {
  send(reply: { id: number | null; result?: unknown; error?: string }): void;
  skills(): Promise<SkillRow[]>;
  /** Has history read and judged, elsewhere: `soon` when a reflex's record hangs on it. */
  catchUp(when: 'soon' | 'in_time'): void;
}

const Envelope = z.object({ protocol: z.number(), id: z.number() });

/** The engine's end of the plugin's line. It never reads history itself, and never waits for whoever does. */
export class Bridge {
  readonly #desk: Desk;
  readonly #host: BridgeHost;
  readonly #turns: Turns;
  readonly #notes: HistoryNotes;

  constructor(desk: Desk, host: BridgeHost) {
    this.#desk = desk;
    this.#host = host;
    this.#turns = new Turns(desk);
    this.#notes = new HistoryNotes(desk);
  }

  /** An error is a reply like any other: the plugin logs it, and Hermes goes on without us. */
  async receive(line: string): Promise<void> {
    let id: number | null = null;
    try {
      const message: unknown = JSON.parse(line);
      const envelope = Envelope.parse(message);
      id = envelope.id;
      if (envelope.protocol !== PROTOCOL) {
        throw new Error(
          'The plugin is from another release. Run `reflex-desk plugin install`, then restart Hermes.',
        );
      }
      const { result, afterwards } = await this.#answer(BridgeRequest.parse(message));
      this.#host.send({ id, result });
      afterwards?.();
    } catch (error) {
      this.#host.send({ id, error: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) });
    }
  }

  close(): void {
    this.#turns.abandon();
    this.#notes.write();
  }

  async #answer(request: BridgeRequest): Promise<Answered<object>> {
    const desk = this.#desk;
    switch (request.op) {
      case 'hello':
        return { result: { folder: desk.dir }, afterwards: () => approvedReflexSet(desk) };
      case 'turn':
        return this.#turns.begin(request);
      case 'start':
        return { result: this.#turns.start(request.turn, request.offer) };
      case 'step':
        return this.#turns.step(request);
      case 'end':
        this.#turns.forget(request.turn);
        return { result: {}, afterwards: () => this.#afterTurn(request) };
      case 'before_tool':
        return {
          result: {
            block: guardSettings.read(desk).on ? refuseSkillWrite(desk, request, request.cwd) : null,
          },
        };
      case 'after_tool': {
        const { name, file_path } = request.args;
        const skill = typeof name === 'string' && !file_path ? name.split('/').at(-1) : undefined;
        return { result: { append: skill ? warningFor(desk, skill, readSwitches(desk)) : null } };
      }
      case 'command':
        return {
          result: { text: await answerCommand(desk, { ...request, skills: () => this.#host.skills() }) },
        };
    }
  }

  #afterTurn(turn: TurnEnded): void {
    const desk = this.#desk;
    const decision = endTurn(desk, turn);
    if (!decision) return;
    this.#notes.add(decision, turn);
    // The person's next words judge a run, so every later turn of its session matters too.
    const concernsReflex = desk.store
      .sql('SELECT 1 FROM decisions WHERE session_id = ? AND +reflex IS NOT NULL')
      .get(decision.session_id);
    if (concernsReflex) this.#host.catchUp('soon');
    else if (readSwitches(desk).routing || guardSettings.read(desk).on) this.#host.catchUp('in_time');
  }
}
