import { z } from 'zod';
import {
  BridgeRequest,
  type OfferedTools,
  type PluginInstruction,
  type TurnReply,
} from '../../../shared/bridge.ts';
import { toolFor } from '../../../shared/hermes/tools.ts';
import { requestOf } from '../../hermes/request.ts';
import { outputOf } from '../../hermes/tool-output.ts';
import { toolResultOf } from '../../hermes/tool-results.ts';
import { asOffered } from '../../hermes/turn.ts';

/** The harmless request that the check serves, the file that it reads, and what it answers. */
export const CHECK = {
  request: 'Run the Reflex Desk check',
  file: 'check.txt',
  words: 'reflex-desk-check',
  answer: 'The Reflex Desk check has passed.',
};

/** The second reading shows that the plugin can stop Hermes from answering it with "see above". */
const STEPS = [
  { name: 'running a command', tool: toolFor('shell'), args: { command: `echo ${CHECK.words}` } },
  { name: 'reading a file', tool: toolFor('read'), args: { path: CHECK.file } },
  { name: 'reading a file again', tool: toolFor('read'), args: { path: CHECK.file } },
];

/** What the engine needs to know of a turn. It refuses a reflex where one of these is in doubt. */
const FACTS = {
  review: 'whether a turn is a background review',
  cwd: 'the folder of a turn',
  session_key: 'which chat a turn comes from',
  asks_first: 'whether Hermes asks before a risky command',
  backend: 'the terminal backend',
};

const GIVE_UP: PluginInstruction = { do: 'answer', text: 'The Reflex Desk check has failed.', final: true };
const IF_LOST = { stop_on: '', report: GIVE_UP.text, note: '' };
const Envelope = z.object({ id: z.number() });

/** The engine's side of the check: it serves the request as a reflex would, and notes how far Hermes came. */
export class CheckScript {
  #offer: OfferedTools | undefined;
  #done = 0;
  #failed = false;
  /** What is wrong, if nothing more is heard; null once the turn has ended well. */
  fault: string | null = 'The plugin never told the engine of the request.';

  /** The reply to one line from the plugin. */
  receive(line: string): { id: number; result: object } {
    const message: unknown = JSON.parse(line);
    const request = BridgeRequest.safeParse(message).data;
    const result = request
      ? this.#answer(request)
      : this.#fail('The plugin sent what this desk cannot read.');
    return { id: Envelope.parse(message).id, result };
  }

  #expect(fault: string | null): void {
    if (!this.#failed) this.fault = fault;
  }

  #fail(fault: string): PluginInstruction {
    this.#expect(fault);
    this.#failed = true;
    return GIVE_UP;
  }

  #requireFacts(given: Partial<Record<keyof typeof FACTS, unknown>>): void {
    const unread = Object.entries(FACTS).filter(([name]) => given[name as keyof typeof FACTS] === null);
    if (unread.length > 0)
      this.#fail(`The plugin cannot read ${unread.map(([, fact]) => fact).join(', or ')}.`);
  }

  #next(): PluginInstruction {
    const step = STEPS[this.#done];
    if (this.#failed || !this.#offer) return GIVE_UP;
    if (!step) {
      this.#expect('The plugin never told the engine that the turn had ended.');
      return { do: 'answer', text: CHECK.answer };
    }
    const call = asOffered(step, this.#offer);
    if (!call) return this.#fail(`Hermes does not offer the tool ${step.tool}.`);
    this.#expect(`The plugin never reported back after ${step.name}.`);
    return { do: 'call', call_id: `rfxcheck${this.#done}`, ...call, confirm: null, if_lost: IF_LOST };
  }

  #answer(request: BridgeRequest): object {
    switch (request.op) {
      case 'turn': {
        const { text, exact } = requestOf(request.message ?? '');
        this.#requireFacts(request);
        if (text !== CHECK.request || !exact)
          this.#fail('The request reached the plugin in a form that the desk cannot read.');
        this.#expect('Hermes did not let the plugin stand in for the model.');
        return { serve: true, context: null, watch: { before: [], after: [] } } satisfies TurnReply;
      }
      case 'start':
        this.#offer = request.offer;
        this.#requireFacts(request.offer);
        if (!request.offer.can_stand_in)
          this.#fail(`The plugin cannot stand in for ${request.offer.api_mode}.`);
        return this.#next();
      case 'step': {
        const step = STEPS[this.#done++];
        const output = step && request.result && outputOf(step.tool, toolResultOf(request.result.text));
        if (step && !output?.includes(CHECK.words))
          this.#fail(
            `A step failed (${step.name}): ${request.result?.text.slice(0, 200) ?? 'no result reached the plugin'}`,
          );
        return this.#next();
      }
      case 'end':
        if (this.#done === STEPS.length) this.#expect(null);
        return {};
      default:
        return {};
    }
  }
}
