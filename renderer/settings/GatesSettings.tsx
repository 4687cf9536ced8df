import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { GateThresholds } from '../../shared/confidence.ts';
import { percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { SettingRow } from '../ui/controls.tsx';
import { Loaded } from '../ui/layout.tsx';

const DEFAULTS = GateThresholds.parse({});

const GATES: { id: keyof GateThresholds; title: string; help: string }[] = [
  { id: 'verified', title: 'Verified skill', help: 'A skill with this much confidence has a good record.' },
  {
    id: 'live',
    title: 'Live reflex',
    help: 'A reflex needs this much to run with no model and no question.',
  },
];

export function GatesSettings(): ReactNode {
  const gates = useQuery(api.confidence.gates.queryOptions());
  const change = useMutation(api.confidence.setGates.mutationOptions());
  return (
    <Loaded query={gates}>
      {({ thresholds, choices }) => (
        <div className="stack">
          <p className="muted">
            A gate looks at the low end of confidence: the desk is 90% sure that the true chance of success is
            higher. It also needs one confirmed success, whatever you choose here.
          </p>
          {GATES.map(({ id, title, help }) => (
            <SettingRow key={id} title={title} help={`${help} The default is ${percent(DEFAULTS[id])}.`}>
              <select
                aria-label={title}
                value={thresholds[id]}
                onChange={(event) => change.mutate({ [id]: Number(event.target.value) })}
              >
                {choices.map(({ threshold, successes }) => (
                  <option key={threshold} value={threshold}>
                    {percent(threshold)}: {plural(successes, 'success', 'successes')} in a row
                  </option>
                ))}
              </select>
            </SettingRow>
          ))}
        </div>
      )}
    </Loaded>
  );
}
