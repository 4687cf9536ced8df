import type { ReactNode } from 'react';
import type { FileEdit } from '../../shared/contract/reflexes.ts';
import type { NewValues, RuledSlot } from '../../shared/reflex/slots.ts';
import { limitsText } from '../../shared/reflex/wording.ts';
import { plural } from '../../shared/words.ts';
import { Segmented } from '../ui/controls.tsx';
import { useOutlined, useQuickEdit } from './outline/context.ts';

type Edit = (edit: FileEdit) => void;

/** `take` is not offered: the operator writes it in the file. */
const CHOICES: { id: NewValues; label: string }[] = [
  { id: 'learn', label: 'Learn it' },
  { id: 'ask', label: 'Ask first' },
  { id: 'decline', label: 'Decline' },
];

const MEANING: Record<NewValues, string> = {
  learn:
    'The model takes a new one. If it then does just what the reflex would have done, the value is learned.',
  ask: 'Hermes shows a new value, and asks before anything runs.',
  decline: 'A request with a new value always goes to the model.',
  take: 'A new value runs unasked, so a word that was not meant as a value can pass for one.',
};

function NewValueRule({ name, slot, onEdit }: { name: string; slot: RuledSlot; onEdit?: Edit }): ReactNode {
  const { new_values = 'learn', seen = [] } = slot;
  return (
    <>
      <p className="muted" title={seen.join(', ')}>
        {plural(seen.length, 'value')} seen. {MEANING[new_values]}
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

/** Each slot's limits in words, and what becomes of a value that it has never seen. */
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
            {'new_values' in slot && <NewValueRule name={name} slot={slot} onEdit={onEdit} />}
          </li>
        ))}
      </ul>
    </section>
  );
}
