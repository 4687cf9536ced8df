import { type ReactNode, useState } from 'react';
import type { TaskInput } from '../../shared/evaluation.ts';
import { NotOfferedList } from '../candidates/NotOfferedList.tsx';
import { StartDialog } from '../evaluation/StartButton.tsx';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useShortcut } from '../ui/shortcuts.ts';

const TITLE = 'Patterns not offered';

export function NotOfferedButton(): ReactNode {
  const [shown, setShown] = useState(false);
  const [task, setTask] = useState<TaskInput>();
  const draft = (chosen: TaskInput): void => {
    setShown(false);
    setTask(chosen);
  };
  useShortcut('n', TITLE, () => setShown(true));
  return (
    <>
      <Button variant="quiet" onClick={() => setShown(true)}>
        {TITLE}
      </Button>
      {shown && (
        <Dialog title={TITLE} wide onClose={() => setShown(false)}>
          <NotOfferedList onDraft={draft} />
        </Dialog>
      )}
      {task && <StartDialog task={task} onClose={() => setTask(undefined)} />}
    </>
  );
}
