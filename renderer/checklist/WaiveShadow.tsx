import type { ReactNode } from 'react';
import { client } from '../api.ts';
import { ReasonDialog } from '../ui/Dialog.tsx';

export function WaiveShadow({
  id,
  name,
  onClose,
}: {
  id: string;
  name: string;
  onClose: () => void;
}): ReactNode {
  return (
    <ReasonDialog
      title="Go live without three shadow agreements"
      confirm="Make it live"
      onConfirm={(waive_shadow) => client.routing.move({ name: id, state: 'live', waive_shadow })}
      onClose={onClose}
    >
      <p>{name} has the confidence, but has not yet been compared with the model on three new requests.</p>
    </ReasonDialog>
  );
}
