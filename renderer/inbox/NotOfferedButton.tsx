import { type ReactNode, useState } from 'react';
import { NotOffered } from '../candidates/NotOffered.tsx';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useShortcut } from '../ui/shortcuts.ts';

const TITLE = 'Patterns not offered';

export function NotOfferedButton(): ReactNode {
  const [shown, setShown] = useState(false);
  useShortcut('n', TITLE, () => setShown(true));
  return (
    <>
      <Button variant="quiet" onClick={() => setShown(true)}>
        {TITLE}
      </Button>
      {shown && (
        <Dialog title={TITLE} wide onClose={() => setShown(false)}>
          <NotOffered />
        </Dialog>
      )}
    </>
  );
}
