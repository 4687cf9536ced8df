import type { Forgot } from './contract/episodes.ts';
import { plural } from './words.ts';

/** "3 episodes, 1 proposal and 2 test cases". */
export function forgottenInWords({ episodes, runs, proposals, test_cases }: Forgot): string {
  return new Intl.ListFormat('en-GB').format([
    plural(episodes, 'episode'),
    ...(runs > 0 ? [plural(runs, 'other job run')] : []),
    ...(proposals > 0 ? [plural(proposals, 'proposal')] : []),
    ...(test_cases > 0 ? [plural(test_cases, 'test case')] : []),
  ]);
}
