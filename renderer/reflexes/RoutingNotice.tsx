import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { PluginHealth } from '../../shared/contract/plugin.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';

export function healthTone({ state }: PluginHealth): 'good' | 'warn' | 'bad' {
  if (state === 'working') return 'good';
  return state === 'failed' || state === 'silent' ? 'bad' : 'warn';
}

/** Nothing, while the plugin is known to work. */
export function PluginNotice(): ReactNode {
  const health = useQuery(api.plugin.health.queryOptions()).data;
  if (!health || health.state === 'working') return null;
  const label = health.state === 'missing' ? 'Install the plugin' : 'Plugin settings';
  return (
    <Notice tone={healthTone(health)} action={<Link href={links.settings('plugin')}>{label}</Link>}>
      <Prose text={health.detail} />
    </Notice>
  );
}

/** The first thing that keeps reflexes from running at all, and the way to put it right. */
export function RoutingNotice(): ReactNode {
  const health = useQuery(api.plugin.health.queryOptions()).data;
  const switches = useQuery(api.routing.switches.queryOptions()).data;
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  if (!health || !switches) return null;
  if (switches.routing || health.state === 'missing' || healthTone(health) === 'bad') return <PluginNotice />;
  return (
    <Notice action={<Button onClick={() => setSwitch.mutate({ on: true })}>Turn it on</Button>}>
      Routing is off, so the model takes the requests. Reflexes in shadow still learn.
    </Notice>
  );
}
