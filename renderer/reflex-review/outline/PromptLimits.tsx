import type { ReactNode } from 'react';
import type { ChecksAt, PromptLimit } from '../../../shared/contract/reflexes.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { Checks } from '../../../shared/reflex/checks.ts';
import { useOutlined } from './context.ts';
import { SuggestedEdit } from './SuggestedEdit.tsx';

/** The numbers for which one figure of the prompt would be the same limit. */
function Figure({ limits, checks }: { limits: PromptLimit[]; checks: Checks }): ReactNode {
  const edits = limits.flatMap(({ at, value, end, limit }) => {
    const check = checks.values?.[value];
    return check?.type === 'number' ? [{ at, value, check: { ...check, [end]: limit } }] : [];
  });
  const [first] = limits;
  if (!first) return null;
  const reach = `${first.end === 'max' ? 'up' : 'down'} to ${first.limit}`;
  return (
    <div className="muted">
      <p>The prompt says “{first.quote}”.</p>
      <p className="outline-offers">
        <SuggestedEdit edit={edits}>
          Accept {edits.length > 1 ? `all ${edits.length}` : first.value} {reach}
        </SuggestedEdit>
        {edits.length > 1 && <span>or only</span>}
        {edits.length > 1 &&
          edits.map((edit) => (
            <SuggestedEdit key={edit.value} edit={edit}>
              {edit.value}
            </SuggestedEdit>
          ))}
      </p>
    </div>
  );
}

export function PromptLimits({ at, checks }: { at: ChecksAt; checks: Checks }): ReactNode {
  const { outline, edit } = useOutlined();
  const here = outline.prompt_limits.filter((each) => each.at.branch === at.branch && each.at.of === at.of);
  const figures = groupBy(here, ({ quote, end, limit }) => `${quote} ${end} ${limit}`);
  return edit && [...figures].map(([key, limits]) => <Figure key={key} limits={limits} checks={checks} />);
}
