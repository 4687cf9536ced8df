import { useMutation, useQuery } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import type { Guard } from '../../shared/guard.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button, SettingRow, Switch } from '../ui/controls.tsx';
import { Loaded, Notice, Section } from '../ui/layout.tsx';
import { NumberInput } from '../ui/NumberInput.tsx';

function Amount({ unit, ...input }: ComponentProps<typeof NumberInput> & { unit: string }): ReactNode {
  return (
    <span className="row">
      <NumberInput {...input} />
      <span className="muted" style={{ width: 36 }}>
        {unit}
      </span>
    </span>
  );
}

function Policies({ guard }: { guard: Guard }): ReactNode {
  const { mutate: change } = useMutation(api.inbox.changePolicies.mutationOptions());
  return (
    <Section
      title="Policies"
      hint={guard.on ? undefined : 'While the guard is off, the first two are only suggested.'}
    >
      <div>
        <SettingRow
          title="Expire staged changes"
          help="Counted from when the inbox first showed one. It is not applied, and can be reopened. Reflexes never expire."
        >
          <Amount
            label="Hours until a staged change expires"
            unit="hours"
            value={guard.expire_after_hours}
            min={1}
            max={8760}
            onChange={(expire_after_hours) => change({ expire_after_hours })}
          />
          <Switch
            label="Expire staged changes"
            checked={guard.expire}
            onChange={(expire) => change({ expire })}
          />
        </SettingRow>
        <SettingRow
          title="Roll back a clearly worse version"
          help="Once a new version has this many judged uses, and its record is clearly below that of the one before. You are told."
        >
          <Amount
            label="Uses before a version is compared"
            unit="uses"
            value={guard.roll_back_after_uses}
            min={2}
            max={1000}
            onChange={(roll_back_after_uses) => change({ roll_back_after_uses })}
          />
          <Switch
            label="Roll back a clearly worse version"
            checked={guard.roll_back}
            onChange={(roll_back) => change({ roll_back })}
          />
        </SettingRow>
        <SettingRow
          title="Guard memory too"
          help="With the guard on, writes to MEMORY.md and USER.md are staged as well. In a terminal, Hermes asks on the spot instead."
        >
          <Switch
            label="Guard memory too"
            checked={guard.stage_memory}
            onChange={(stage_memory) => change({ stage_memory })}
          />
        </SettingRow>
        <SettingRow
          title="Forbid waivers"
          help="A change to a skill can then be approved only after it has passed an evaluation."
        >
          <Switch
            label="Forbid waivers"
            checked={guard.forbid_waivers}
            onChange={(forbid_waivers) => change({ forbid_waivers })}
          />
        </SettingRow>
      </div>
    </Section>
  );
}

function TheSwitch({ guard }: { guard: Guard }): ReactNode {
  const switchGuard = useMutation(api.inbox.switchGuard.mutationOptions());
  const help = (
    <p>
      Hermes stages its writes for the inbox: this sets <code>write_approval</code> in{' '}
      <code>config.yaml</code>, and changes no other line. With the{' '}
      <Link href={links.settings('plugin')}>plugin</Link> installed, direct writes to skills are refused too.
    </p>
  );
  return (
    <div className="stack">
      <SettingRow title="Guard" help={help}>
        <Switch
          label="Guard"
          checked={guard.on}
          disabled={switchGuard.isPending}
          onChange={(on) => switchGuard.mutate({ on })}
        />
      </SettingRow>
      {guard.on && (!guard.write_approval.skills || (guard.stage_memory && !guard.write_approval.memory)) && (
        <Notice
          tone="warn"
          action={<Button onClick={() => switchGuard.mutate({ on: true })}>Switch it on again</Button>}
        >
          Write approval has been switched off in config.yaml, so Hermes's writes go live unreviewed.
        </Notice>
      )}
      {!guard.on && guard.overdue > 0 && (
        <Notice>
          Switching it on will expire {plural(guard.overdue, 'staged change')} at once, for having waited too
          long.
        </Notice>
      )}
    </div>
  );
}

export function GuardSettings(): ReactNode {
  const query = useQuery(api.inbox.guard.queryOptions());
  return (
    <Loaded query={query}>
      {(guard) => (
        <>
          <TheSwitch guard={guard} />
          <Policies guard={guard} />
        </>
      )}
    </Loaded>
  );
}
