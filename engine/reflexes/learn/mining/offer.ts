import type { BacktestFigures, Candidate, NotOffered } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { wordingKey } from '../../match/template.ts';
import { printReflex } from '../../program/file/print.ts';
import { patternDigest, shapeOf } from './identity.ts';
import type { MonthlySavings, EstimatedSavings } from './savings.ts';

/** A candidate as the index keeps it. */
export interface StoredCandidate {
  file: ReflexFile;
  candidate: Omit<Candidate, keyof MonthlySavings>;
  savings: EstimatedSavings;
}

/** What a partition gives: candidates, and the patterns there that give none. */
export interface Yield {
  offers: StoredCandidate[];
  refused: NotOffered[];
}

interface Found extends Pick<Candidate, 'id' | 'skill' | 'summary'> {
  file: ReflexFile;
  episodes: Episode[];
  backtest: BacktestFigures;
  savings: EstimatedSavings;
}

export const answersItself = (file: ReflexFile): boolean =>
  branchesOf(file).some(({ answer }) => answer !== MODEL);

/** A rejected candidate comes back when this changes, as when a job that needed the model no longer does. */
function evidenceKey(file: ReflexFile, { gate }: BacktestFigures): string {
  const phrasings = [...new Set(file.when.requests.map(wordingKey))].sort();
  const unaided = file.when.scope.cron_job && answersItself(file) ? ['answers'] : [];
  return patternDigest([shapeOf(file), phrasings, gate === 'failed', ...unaided]).slice(0, 16);
}

export function offerOf({ id, file, skill, summary, episodes, backtest, savings }: Found): StoredCandidate {
  const candidate = {
    id,
    name: file.name,
    skill,
    cron_job: file.when.scope.cron_job ?? null,
    summary,
    yaml: printReflex(file),
    episodes: episodes.map(({ id, session_id, message_id }) => ({ id, session_id, message_id })),
    slots: Object.keys(file.slots),
    backtest,
    evidence_key: evidenceKey(file, backtest),
  };
  return { file, candidate, savings };
}
