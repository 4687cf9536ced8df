import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ROUTE_MEANINGS } from '../../shared/explanation.ts';
import { api } from '../api.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { DecisionExplanation, Reasons } from './Explanation.tsx';
import { RouteBadge } from './marks.tsx';

function TryDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [what_if, setWhatIf] = useState(false);
  const enabled = text.trim() !== '';
  const query = useQuery(
    api.routing.route.queryOptions({
      input: { requests: [{ text }], what_if },
      enabled,
      placeholderData: keepPreviousData,
    }),
  );
  const decision = enabled ? query.data?.[0] : undefined;
  return (
    <Dialog title="Try a request" wide onClose={onClose} error={query.error}>
      <Field label="Request" hint="As the owner, on the command line. Nothing runs, and nothing is recorded.">
        <input value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      <label className="row">
        <input type="checkbox" checked={what_if} onChange={(event) => setWhatIf(event.target.checked)} />
        As if routing were on, and the reflexes that wait in the inbox were live
      </label>
      {decision && (
        <>
          <div className="row muted" role="status">
            <RouteBadge route={decision.route} />
            {ROUTE_MEANINGS[decision.route]}
          </div>
          <Reasons decision={decision} />
          <DecisionExplanation decision={decision} />
        </>
      )}
    </Dialog>
  );
}

export function TryRequest(): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcut('t', 'Try a request', () => setOpen(true));
  return (
    <>
      <Button icon={FlaskConical} shortcut="t" onClick={() => setOpen(true)}>
        Try a request
      </Button>
      {open && <TryDialog onClose={() => setOpen(false)} />}
    </>
  );
}
