import { implement, ORPCError } from '@orpc/server';
import { z } from 'zod';
import type { Actor } from '../../shared/actor.ts';
import { contract } from '../../shared/contract/index.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { issuesInWords } from '../../shared/validation.ts';
import type { Session } from '../app/session.ts';
import { explainDamage } from '../store/repair.ts';

export interface HandlerContext {
  session: Session;
  actor: Actor;
}

function explained(error: unknown): ORPCError<string, unknown> {
  if (error instanceof Refusal) {
    return new ORPCError('REFUSED', {
      status: 409,
      message: error.message,
      data: { code: error.code, hint: error.hint },
    });
  }
  if (error instanceof z.ZodError)
    return new ORPCError('BAD_REQUEST', { message: issuesInWords(error.issues) });
  if (error instanceof ORPCError) {
    const issues = (error.cause as { issues?: z.core.$ZodIssue[] } | undefined)?.issues;
    const lead = error.code === 'BAD_REQUEST' ? '' : "The desk's answer was malformed: ";
    if (issues) error.message = lead + issuesInWords(issues);
    return error;
  }
  // The operator is the only client, so the cause is never hidden.
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: messageOf(error), cause: error });
}

/** Every handler starts here, and is given `desk`, `actor` and `session`. */
export const procedures = implement(contract)
  .$context<HandlerContext>()
  .use(async ({ context, next }) => {
    try {
      return await next({ context: { desk: context.session.desk() } });
    } catch (error) {
      throw explained(await explainDamage(() => context.session.desk(), error));
    } finally {
      context.session.announce();
    }
  });
