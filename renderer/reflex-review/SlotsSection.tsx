import type { ReactNode } from 'react';
import type { FileEdit } from '../../shared/contract/reflexes.ts';
import type { NewValues, SlotOf } from '../../shared/reflex/slots.ts';
import { limitsText } from '../../shared/reflex/wording.ts';
import { plural } from '../../shared/words.ts';
import { Segmented } from '../ui/controls.tsx';
import { useOutlined, useQuickEdit } from './outline/context.ts';

type Edit = (edit: FileEdit) => void;

const CHOICES: { id: NewValues; label: string }[] = [
  { id: 'take', label: 'Take it' },
  { id: 'ask', label: 'Ask first' },
  { id: 'decline', label: 'Decline' },
];

const MEANING: Record<NewValues, string> = {
  take: 'A new value runs unasked, unless it is doubtful.',
  ask: 'Hermes shows a new value, and asks before anything runs.',
  decline: 'A request with a new value goes to the model.',
};

/** What no rule can catch while new values are taken. */
function riskOf({ form, max_words }: SlotOf<'text'>): string {
  if (max_words === 1) return 'A word that you did not mean as a value can pass for one.';
  return form === 'name'
    ? 'A stray noun can pass as part of a new name: "Hooli Deposit" could run as one name.'
    : 'A stray word can pass as part of it.';
}

function NewValueRule({
  name,
  slot,
  onEdit,
}: {
  name: string;
  slot: SlotOf<'text'>;
  onEdit?: Edit;
}): ReactNode {
  const { new_values = 'take', seen = [] } = slot;
  return (
    <>
      <p className="muted" title={seen.join(', ')}>
        {plural(seen.length, 'value')} seen. {MEANING[new_values]}
        {new_values === 'take' && !slot.pattern && ` ${riskOf(slot)} "Ask first" or "Decline" prevents that.`}
      </p>
      {onEdit && (
        <div className="row">
          <Segmented
            label={`A new value of ${name}`}
            value={new_values}
            options={CHOICES}
            onChange={(chosen) => onEdit({ slot: name, new_values: chosen })}
          />
        </div>
      )}
    </>
  );
}

/** Each slot's limits in words, and what becomes of text that it has never seen. */
export function SlotsSection(): ReactNode {
  const { slots } = useOutlined().outline;
  const onEdit = useQuickEdit();
  if (Object.keys(slots).length === 0) return null;
  return (
    <section className="outline-part" aria-label="What it takes">
      <h3>It takes</h3>
      <ul className="plain-list reflex-slots">
        {Object.entries(slots).map(([name, slot]) => (
          <li key={name}>
            <p>
              <span className="outline-value">{name}</span> {limitsText(slot)}
            </p>
            {slot.type === 'text' && <NewValueRule name={name} slot={slot} onEdit={onEdit} />}
          </li>
        ))}
      </ul>
    </section>
  );
}
