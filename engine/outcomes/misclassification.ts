import type { Alert } from '../../shared/alert.ts';
import { links } from '../../shared/links.ts';
import { SIGNALS } from './judge.ts';
import type { Lesson } from './learning.ts';

export const MISCLASSIFICATION = 'consecutive_misclassification';
const IN_A_ROW = 5;

/** The overruled verdicts since the operator last agreed. Settling an unknown overrules nothing. */
function currentRun(lessons: Lesson[]): Lesson[] {
  const decided = lessons.filter(({ signals_said }) => signals_said !== 'unknown');
  return decided.slice(decided.findLastIndex(({ outcome, signals_said }) => outcome === signals_said) + 1);
}

function alertFor(kind: 'skill' | 'signal', subject: string, what: string, lessons: Lesson[]): Alert[] {
  const run = currentRun(lessons);
  const [first, fifth] = [run[0], run[IN_A_ROW - 1]];
  if (!first || !fifth) return [];
  return [
    {
      id: `${MISCLASSIFICATION}:${kind}:${subject}:${first.seq}`,
      alert_type: MISCLASSIFICATION,
      subject,
      message: `You overruled the last ${run.length} outcomes that you checked ${what}. The ones that you have not checked may be wrong too.`,
      at: fifth.at,
      link: links.episodes({ ids: run.map((lesson) => lesson.episode_id) }),
    },
  ];
}

/** `lessons` are in the order given. A signal answers only for the outcomes that it argued for. */
export function misclassificationAlerts(lessons: Lesson[]): Alert[] {
  const skills = [...new Set(lessons.flatMap((lesson) => lesson.skills))];
  return [
    ...skills.flatMap((skill) =>
      alertFor(
        'skill',
        skill,
        `for ${skill}`,
        lessons.filter((lesson) => lesson.skills.includes(skill)),
      ),
    ),
    ...SIGNALS.filter(({ weight }) => weight !== 0).flatMap(({ code, label, weight }) => {
      const side = weight > 0 ? 'success' : 'failure';
      const argued = lessons.filter(
        ({ findings, signals_said }) => code in findings.strengths && signals_said === side,
      );
      return alertFor('signal', code, `where the signal was “${label}”`, argued);
    }),
  ];
}
