import type {
  OfferedTools,
  PluginInstruction,
  StepDone,
  TurnBegan,
  TurnReply,
} from '../../../shared/bridge.ts';
import type { Decision } from '../../../shared/decision.ts';
import type { PromptInput } from '../../../shared/episode.ts';
import { toolsOf } from '../../../shared/hermes/tools.ts';
import { speakerOf } from '../../hermes/turn.ts';
import { extendEarlierApprovals } from '../../reflexes/registry/earlier-approvals.ts';
import { type Reflex, reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import { guardSettings } from '../../review/guard.ts';
import type { Desk } from '../../store/desk.ts';
import { blobText } from '../../versions/snapshots.ts';
import { askedInTurn } from '../asked.ts';
import { decide, inPlaceOfSpotCheck, reasonsIn, slow } from '../decide.ts';
import { amendDecision, decisionOfTurn, recordDecision } from '../decisions.ts';
import { warningFor } from '../hints/skill-status.ts';
import { continueRun, type LiveRun, startRun } from '../live-run.ts';
import { suspendIfChanged, monitorReflex } from '../monitor.ts';
import { askingGate, offerGates } from '../rules.ts';
import { endRun } from '../runs.ts';
import { beginShadowRun, dropShadowRun } from '../shadow.ts';
import { GUARDED_TOOLS } from '../skill-guard.ts';
import { switchesFor } from '../switches.ts';

/** A reply, and the work that Hermes need not wait for. */
export interface Answered<Result> {
  result: Result;
  afterwards?: () => void;
}

interface Served {
  seq: number;
  decision: Decision;
  reflex: Reflex;
  at: Date;
  inputs: PromptInput[];
  run?: LiveRun;
}

/** The turns that reflexes are serving for one Hermes process. */
export class Turns {
  readonly #desk: Desk;
  readonly #served = new Map<string, Served>();

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  begin(turn: TurnBegan): Answered<TurnReply> {
    const desk = this.#desk;
    extendEarlierApprovals(desk);
    const asked = askedInTurn(desk, turn);
    const switches = switchesFor(desk, asked?.person ?? null);
    const watch = {
      before: guardSettings.read(desk).on ? GUARDED_TOOLS : [],
      after: switches.routing && switches.warnings ? toolsOf('view_skill') : [],
    };
    if (!asked) return { result: { serve: false, context: null, watch } };

    const { decision, fitted } = decide(desk, asked);
    const origin = {
      ...speakerOf(turn),
      turn: turn.turn,
      session_id: turn.session_id,
      person: asked.person,
      request: asked.text,
    };
    // Nobody is there to try a job again, so its reflex stands by in case the provider fails a spot check.
    const standby = fitted?.action === 'spot_check' && asked.cron_job !== null;
    if (fitted && (fitted.action === 'run' || standby)) {
      const seq = recordDecision(desk, origin, decision);
      if (standby) beginShadowRun(desk, seq, fitted.reflex, true);
      this.#served.set(turn.turn, {
        seq,
        decision: standby ? inPlaceOfSpotCheck(decision) : decision,
        reflex: fitted.reflex,
        at: desk.now(),
        inputs: asked.inputs,
      });
      return { result: { serve: !standby, standby, context: null, watch } };
    }
    const notes = [decision.hint?.text, ...asked.skills.map((skill) => warningFor(desk, skill, switches))];
    const afterwards = (): void =>
      desk.store.transaction('desk', () => {
        const seq = recordDecision(desk, origin, decision);
        if (fitted?.action === 'suspend') suspendIfChanged(desk, fitted.reflex);
        else if (fitted && fitted.action !== 'none')
          beginShadowRun(desk, seq, fitted.reflex, fitted.action === 'spot_check');
      });
    return {
      result: { serve: false, context: notes.filter(Boolean).join('\n\n') || null, watch },
      afterwards,
    };
  }

  /** The last gates, then the first step. */
  start(turn: string, offer: OfferedTools): PluginInstruction {
    const desk = this.#desk;
    const served = this.#served.get(turn);
    if (!served?.decision.fit || served.run) throw new Error(`No run is waiting to start in turn ${turn}.`);
    const { seq, decision, reflex } = served;
    const backend = blobText(desk, reflex.binding['(terminal backend)'] ?? '').trim();
    const gates = [
      ...served.decision.fit.gates.filter(({ code }) => code !== 'can_ask'),
      ...askingGate(
        reflex.file,
        served.decision.fit.slots,
        reflex.state === 'supervised',
        offer.asks_first === true,
      ),
      ...offerGates(reflex.file, offer, backend),
    ];
    const fit = { ...served.decision.fit, gates };
    const reasons = reasonsIn(gates);
    if (reasons.length > 0) {
      amendDecision(desk, seq, { ...slow(reasons), fit, runners_up: decision.runners_up });
      return { do: 'model' };
    }
    return desk.store.transaction('desk', () => {
      dropShadowRun(desk, seq);
      amendDecision(desk, seq, { ...decision, fit });
      const cited = reflex.file.when.scope.cron_job && decisionOfTurn(desk, turn)?.id;
      const [run, order] = startRun(desk, { seq, reflex, fit, offer, cited }, served);
      served.run = run;
      return order;
    });
  }

  step(done: StepDone): Answered<PluginInstruction> {
    const run = this.#served.get(done.turn)?.run;
    if (!run) throw new Error(`No run is under way in turn ${done.turn}.`);
    const order = continueRun(this.#desk, run, done);
    // Now, not at the turn's end, which never comes if the model fails too.
    const [reflex] = run.ending?.outcome === 'failure' ? reflexesCalled(this.#desk, run.reflex.id) : [];
    return { result: order, afterwards: reflex && (() => monitorReflex(this.#desk, reflex)) };
  }

  forget(turn: string): void {
    this.#served.delete(turn);
  }

  /** Hermes has gone, so no result will come. */
  abandon(): void {
    for (const { run } of this.#served.values()) {
      if (!run || run.ending) continue;
      endRun(this.#desk, run.seq, run.steps, {
        state: 'stopped',
        detail: 'Hermes exited part-way.',
        outcome: 'unknown',
      });
    }
  }
}
