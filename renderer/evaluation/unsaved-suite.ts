import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { SuiteFile } from '../../shared/contract/evaluation.ts';
import { api, client } from '../api.ts';
import { keepSoon } from '../ui/keep-soon.ts';

export interface UnsavedSuite {
  draft: SuiteFile | null;
  setDraft: (next: SuiteFile | null) => void;
  /** The engine has the draft as it is on screen. */
  kept: boolean;
}

/** A skill's unsaved suite. The engine keeps it, so it outlives the screen and the app, and stays with its home. */
export function useUnsavedSuite(skill: string): UnsavedSuite {
  const { data: stored = null } = useQuery(api.evaluation.unsavedSuite.queryOptions({ input: { skill } }));
  const [typed, setTyped] = useState<SuiteFile | null>();
  const draft = typed === undefined ? stored : typed;
  const setDraft = (file: SuiteFile | null): void => {
    setTyped(file);
    keepSoon(
      `suite:${skill}`,
      () => client.evaluation.keepUnsavedSuite({ skill, file }),
      file ? undefined : 0,
    );
  };
  return { draft, setDraft, kept: draft?.text === stored?.text };
}
