import { learnedValues, removeValue } from '../../reflexes/registry/learned-values.ts';
import { findReflex } from '../../reflexes/registry/reflexes.ts';
import { api } from '../procedure.ts';

export const values = api.values.router({
  list: api.values.list.handler(({ context: { desk }, input }) =>
    learnedValues(desk, findReflex(desk, input.name)),
  ),
  remove: api.values.remove.handler(({ context: { desk, actor }, input }) =>
    removeValue(desk, actor, findReflex(desk, input.name), input.value, input.slot),
  ),
});
