import { CornerDownRight, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Taken } from '../../shared/decision.ts';
import { takenText } from '../../shared/explanation.ts';
import { MODEL, SILENT } from '../../shared/reflex/branches.ts';
import { passesOutputOn } from '../../shared/reflex/wording.ts';

export function BranchTaken({ taken }: { taken: Taken }): ReactNode {
  const { answer } = taken;
  return (
    <div className="card decision-ending" role="group" aria-label="The branch taken">
      <GitBranch className="good" aria-hidden />
      <strong>{takenText(taken)}</strong>
      {answer !== MODEL && answer !== SILENT && !passesOutputOn(answer) && (
        <pre className="decision-text" tabIndex={0}>
          {answer}
        </pre>
      )}
    </div>
  );
}

/** No branch fitted. `children` says what came of that. */
export function UnacceptedOutput({
  line,
  children,
}: {
  line: string | null;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="card decision-ending" role="group" aria-label="No branch fitted">
      <CornerDownRight className="muted" aria-hidden />
      <strong>{line === null ? 'No branch fitted this run' : 'No check accepted this line'}</strong>
      {line !== null && (
        <pre className="decision-text" tabIndex={0}>
          {line}
        </pre>
      )}
      {children}
    </div>
  );
}
