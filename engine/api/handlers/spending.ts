import { listWaste } from '../../spending/waste.ts';
import { procedures } from '../procedure.ts';

const { spending: on } = procedures;

export const spending = on.router({
  waste: on.waste.handler(({ context }) => listWaste(context.desk)),
});
