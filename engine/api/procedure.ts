import { implement, ORPCError } from '@orpc/server';
import type { z } from 'zod';
import type { Actor } from '../../shared/actor.ts';
import { contract } from '../../shared/contract/index.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import type { Session } from '../app/session.ts';
import { explainDamage } from '../store/repair.ts';

export interface HandlerContext {
  session: Session;
  actor: Actor;
}

function explained(error: unknown): ORPCError<string, unknown> {
  if (error instanceof Refusal) {
    return new ORPCError('REFUSED', { status: 409, message: error.message, data: { code: error.code } });
  }
  if (error instanceof ORPCError) {
    const issues = (error.cause as { issues?: z.core.$ZodIssue[] } | undefined)?.issues;
    const causes = issues?.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`).join('; ');
    if (causes) error.message = error.code === 'BAD_REQUEST' ? causes : `${error.message}: ${causes}`;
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
