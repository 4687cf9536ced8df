import { learnedValues, removeValue } from '../../reflexes/registry/learned-values.ts';
import { findReflex } from '../../reflexes/registry/reflexes.ts';
import { procedures } from '../procedure.ts';

export const values = procedures.values.router({
  list: procedures.values.list.handler(({ context: { desk }, input }) =>
    learnedValues(desk, findReflex(desk, input.name)),
  ),
  remove: procedures.values.remove.handler(({ context: { desk, actor }, input }) =>
    removeValue(desk, actor, findReflex(desk, input.name), input.value, input.slot),
  ),
});
