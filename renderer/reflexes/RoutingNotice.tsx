import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/layout.tsx';

/** The first thing that keeps reflexes from running at all, and the way to put it right. */
export function RoutingNotice(): ReactNode {
  const plugin = useQuery(api.plugin.status.queryOptions()).data;
  const switches = useQuery(api.routing.switches.queryOptions()).data;
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  if (!plugin || !switches) return null;
  if (!plugin.installed || !plugin.enabled) {
    return (
      <Notice tone="warn" action={<Link href={links.settings('plugin')}>Install the plugin</Link>}>
        Hermes does not have the plugin, so no reflex can shadow or run.
      </Notice>
    );
  }
  if (switches.routing) return null;
  return (
    <Notice action={<Button onClick={() => setSwitch.mutate({ on: true })}>Turn it on</Button>}>
      Routing is off, so the model takes the requests. Reflexes in shadow still learn.
    </Notice>
  );
}
