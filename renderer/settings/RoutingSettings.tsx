import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SwitchChange, Switches, Tuning } from '../../shared/switches.ts';
import { api } from '../api.ts';
import { PluginNotice } from '../reflexes/RoutingNotice.tsx';
import { HintEffectNote } from '../reflexes/Savings.tsx';
import { Button, SettingRow, Switch } from '../ui/controls.tsx';
import { Loaded } from '../ui/layout.tsx';
import { NumberInput } from '../ui/NumberInput.tsx';

const SWITCHES: { name: SwitchChange['name']; title: string; help: ReactNode }[] = [
  {
    name: 'routing',
    title: 'Routing',
    help: 'While it is off, no reflex runs and nothing is added to what the model is sent. A switch holds from the next request.',
  },
  {
    name: 'fast',
    title: 'FAST hints',
    help: (
      <>
        When the same person made nearly the same request before, hand the model the steps that worked.{' '}
        <HintEffectNote route="FAST" />
      </>
    ),
  },
  {
    name: 'hybrid',
    title: 'HYBRID hints',
    help: (
      <>
        Hand the model similar solutions, with the skill's known failure modes.{' '}
        <HintEffectNote route="HYBRID" />
      </>
    ),
  },
  {
    name: 'warnings',
    title: 'Warn of failing skills',
    help: 'As the model loads a skill that is failing, tell it the record and the main failure mode.',
  },
];

const NUMBERS: { name: keyof Tuning; title: string; help: string; min: number; max: number }[] = [
  {
    name: 'spot_check_every',
    title: 'Spot check every',
    help: 'One in this many matches of a live reflex goes to the model and is compared, so that drift shows. 0 for none.',
    min: 0,
    max: 10_000,
  },
  {
    name: 'hint_tokens',
    title: 'Tokens in a hint',
    help: 'At most. Hermes sends a hint again with every later turn of its session.',
    min: 150,
    max: 2000,
  },
];

function SkillsOff({ switches: { skills_off } }: { switches: Switches }): ReactNode {
  const skills = useQuery(api.confidence.records.queryOptions({ input: {} })).data?.skills ?? [];
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  const choices = [
    ...new Set(skills.filter(({ path, name }) => path && !skills_off.includes(name)).map(({ name }) => name)),
  ].sort();
  return (
    <>
      <SettingRow title="Off for a skill" help="Its reflexes do not run, and it gives no hints or warnings.">
        <select
          aria-label="Switch routing off for a skill"
          value=""
          onChange={(event) => setSwitch.mutate({ on: false, skill: event.target.value })}
        >
          <option value="">Choose a skill…</option>
          {choices.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </SettingRow>
      {skills_off.map((skill) => (
        <SettingRow key={skill} title={skill} help="Routing is off for this skill.">
          <Button onClick={() => setSwitch.mutate({ on: true, skill })}>Turn it on</Button>
        </SettingRow>
      ))}
    </>
  );
}

function Numbers({ tuning }: { tuning: Tuning }): ReactNode {
  const setTuning = useMutation(api.routing.setTuning.mutationOptions());
  return NUMBERS.map(({ name, title, help, min, max }) => (
    <SettingRow key={name} title={title} help={help}>
      <NumberInput
        label={title}
        value={tuning[name]}
        min={min}
        max={max}
        onChange={(value) => setTuning.mutate({ ...tuning, [name]: value })}
      />
    </SettingRow>
  ));
}

export function RoutingSettings(): ReactNode {
  const query = useQuery(api.routing.switches.queryOptions());
  const tuning = useQuery(api.routing.tuning.queryOptions()).data;
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  return (
    <Loaded query={query}>
      {(switches) => (
        <div>
          {switches.routing && <PluginNotice />}
          {SWITCHES.map(({ name, title, help }) => (
            <SettingRow key={name} title={title} help={help}>
              <Switch
                label={title}
                checked={switches[name]}
                onChange={(on) => setSwitch.mutate({ name, on })}
              />
            </SettingRow>
          ))}
          {tuning && <Numbers tuning={tuning} />}
          <SkillsOff switches={switches} />
          {switches.people_off.map((person) => (
            <SettingRow key={person} title={person} help="Routing is off for this person's own requests.">
              <Button onClick={() => setSwitch.mutate({ on: true, person })}>Turn it on</Button>
            </SettingRow>
          ))}
        </div>
      )}
    </Loaded>
  );
}
