import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button, Field } from './controls.tsx';
import './dialog.css';
import { Notice } from './layout.tsx';

interface ModalProps {
  label: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own modal: it traps focus, closes on Escape and gives focus back. Mount it to open it. */
export function Modal({ label, className = '', onClose, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input:not([type=checkbox]), textarea, button[type=submit]')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={`dialog ${className}`} aria-label={label} onCancel={onClose}>
      {children}
    </dialog>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  /** Makes it a form, with Cancel and this button. */
  submit?: { label: string; disabled?: boolean; danger?: boolean; onSubmit: () => void };
  error?: Error | null;
  children: ReactNode;
}

export function Dialog({ title, wide, onClose, submit, error, children }: DialogProps): ReactNode {
  const form = useId();
  return (
    <Modal label={title} className={wide ? 'dialog-wide' : ''} onClose={onClose}>
      <div className="dialog-header">
        <h2 className="grow">{title}</h2>
        <Button variant="quiet" icon={X} aria-label="Close" onClick={onClose} />
      </div>
      <form
        id={form}
        className="dialog-body"
        tabIndex={0}
        onSubmit={(event) => {
          event.preventDefault();
          if (!submit?.disabled) submit?.onSubmit();
        }}
      >
        {children}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </form>
      {submit && (
        <div className="dialog-footer">
          <Button onClick={onClose}>Cancel</Button>
          <Button
            type="submit"
            form={form}
            variant={submit.danger ? 'danger' : 'primary'}
            disabled={submit.disabled}
          >
            {submit.label}
          </Button>
        </div>
      )}
    </Modal>
  );
}

interface ReasonDialogProps {
  title: string;
  /** The button's text. */
  confirm: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the error if it rejects. */
  onConfirm: (reason: string) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks why, for the audit log. */
export function ReasonDialog({
  title,
  confirm,
  danger,
  onConfirm,
  onClose,
  children,
}: ReasonDialogProps): ReactNode {
  const [reason, setReason] = useState('');
  const [state, setState] = useState<'idle' | 'busy' | Error>('idle');
  const onSubmit = (): void => {
    setState('busy');
    onConfirm(reason.trim()).then(onClose, setState);
  };
  return (
    <Dialog
      title={title}
      onClose={onClose}
      error={state instanceof Error ? state : null}
      submit={{ label: confirm, danger, disabled: state === 'busy' || reason.trim() === '', onSubmit }}
    >
      {children}
      <Field label="Reason" hint="It goes in the audit log.">
        <input value={reason} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </Dialog>
  );
}
