import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { Link } from 'wouter';
import type { MessageStatus } from '../../shared/contract/messages.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { SendFailureNotice } from '../jobs/SendFailureNotice.tsx';
import { Button, SettingRow, Switch } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Loaded, Notice } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';

function Form({ status }: { status: MessageStatus }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const target = (typed ?? status.target ?? '').trim();
  const choices = useId();
  const change = useMutation(api.messages.change.mutationOptions());
  // Not queries: each starts Hermes, and a query is asked again at every change in the home.
  const targets = useMutation(api.messages.targets.mutationOptions({ onError: () => {} }));
  const test = useMutation(api.messages.test.mutationOptions({ onError: () => {} }));
  const error = test.error ?? targets.error;
  return (
    <div className="stack">
      <div>
        <SettingRow
          title="Send to"
          help={
            <p>
              A platform’s home channel, such as <code>telegram</code>, or one chat, such as{' '}
              <code>discord:#ops</code>. {targets.isPending && 'Asking Hermes for its chats…'}
            </p>
          }
        >
          <input
            aria-label="Send to"
            list={choices}
            size={22}
            spellCheck={false}
            value={typed ?? status.target ?? ''}
            onFocus={() => targets.isIdle && targets.mutate(undefined)}
            onChange={(event) => setTyped(event.target.value)}
          />
          <datalist id={choices}>
            {targets.data?.map((each) => (
              <option key={each.target} value={each.target} label={each.label} />
            ))}
          </datalist>
          {status.on && target !== status.target && (
            <Button variant="primary" disabled={!target} onClick={() => change.mutate({ on: true, target })}>
              Save
            </Button>
          )}
          <Button disabled={!target || test.isPending} onClick={() => test.mutate({ target })}>
            {test.isPending ? 'Sending…' : 'Send a test'}
          </Button>
        </SettingRow>
        <SettingRow
          title="Message me when an incident opens or ends"
          help={
            <p>
              Through <code>hermes send</code>, with no model call. It names the jobs and the cause, with
              secrets masked. What has already happened is not sent.{' '}
              {status.last_sent_at && (
                <>
                  Last sent: <When at={status.last_sent_at} />.
                </>
              )}
            </p>
          }
        >
          <Switch
            label="Message me when an incident opens or ends"
            checked={status.on}
            disabled={change.isPending || (!status.on && !target)}
            onChange={(on) => change.mutate(on ? { on, target } : { on })}
          />
        </SettingRow>
      </div>
      {test.data && <Notice tone="good">A test message was sent to {test.data.target}.</Notice>}
      {error && !test.data && (
        <Notice tone="bad">
          <Prose text={error.message} />
        </Notice>
      )}
      <SendFailureNotice failure={status.failure} />
      {status.on && !status.through_gateway && (
        <Notice tone="warn" action={<Link href={links.settings('plugin')}>Install the plugin</Link>}>
          Messages go out only while the app runs. With the plugin, they also go out while Hermes’s gateway
          runs.
        </Notice>
      )}
    </div>
  );
}

export function MessagesSettings(): ReactNode {
  return (
    <Loaded query={useQuery(api.messages.status.queryOptions())}>
      {(status) => <Form status={status} />}
    </Loaded>
  );
}
