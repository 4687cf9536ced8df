import { z } from 'zod';
import { GuardPolicies } from '../../shared/guard.ts';
import { defineSettings } from '../store/settings.ts';

const policy = GuardPolicies.shape;

export const guardSettings = defineSettings(
  'guard',
  z.object({
    on: z.boolean().default(false),
    stage_memory: policy.stage_memory.default(true),
    expire: policy.expire.default(true),
    expire_after_hours: policy.expire_after_hours.default(24),
    roll_back: policy.roll_back.default(true),
    roll_back_after_uses: policy.roll_back_after_uses.default(4),
    forbid_waivers: policy.forbid_waivers.default(false),
    /** The write approvals that the guard switched on in config.yaml, so that it switches off no others. */
    switched_on: z.array(z.enum(['skills', 'memory'])).default([]),
    /** The keys that it added there to do so. */
    added: z.array(z.string()).default([]),
  }),
);
