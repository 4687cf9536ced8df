import { oc } from '@orpc/contract';
import { z } from 'zod';
import { DuplicateGroup, Library, LibraryAction } from '../library.ts';
import { Proposal } from '../proposal.ts';

/** A name, a path or an id. */
const skill = z.string().min(1);
const skills = z.array(skill).min(1, 'Choose at least one skill.').max(5000);
/** `notes` say which skills are treated otherwise than was asked, and why. */
const Proposed = z.object({ proposal: Proposal, notes: z.array(z.string()) });

export const library = {
  list: oc.output(Library),
  duplicates: oc.output(z.array(DuplicateGroup)),
  /** One proposal for all of the skills. */
  propose: oc.input(z.object({ action: LibraryAction, skills })).output(Proposed),
  /** Proposes that one skill absorbs the others, which are then archived. */
  merge: oc.input(z.object({ into: skill, skills })).output(Proposed),
  /** A sentence for each skill that a job or a bundle would lose by a change. */
  losses: oc
    .input(
      z.union([
        z.object({ proposal: z.string(), undo: z.boolean() }),
        z.object({ subject: z.string(), version: z.number() }),
        z.object({ undo_batch: z.string() }),
      ]),
    )
    .output(z.array(z.string())),
};
