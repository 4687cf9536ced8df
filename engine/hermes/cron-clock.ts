import { tzOffset } from '@date-fns/tz';
import { DAY_MS, MINUTE_MS } from '../../shared/time.ts';

/** The instant of a time that Hermes wrote with no offset, given as any text whose first 14 digits are that time. */
export type Clock = (wallTime: string, near?: number) => number;

const machineZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
const offsetIn = (zone: string, at: number): number => tzOffset(zone, new Date(at)) * MINUTE_MS;

function asUtc(wallTime: string): number {
  const digits = wallTime.replace(/\D/g, '').slice(0, 14);
  return Date.parse(digits.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/, '$1-$2-$3T$4:$5:$6Z'));
}

/**
 * Output files, session ids and logs have wall-clock times. They are read in `zone`, or the machine's, unless `sample`
 * (a time that Hermes wrote with its offset) shows another: the home may have been written on another machine.
 */
export function clockOf(zone: string | undefined, sample?: string): Clock {
  const [, local, offset] = /^(.{19}).*?(Z|[+-]\d\d:?\d\d)$/.exec(sample ?? '') ?? [];
  const sampled = Date.parse(`${local}${offset}`);
  const written = asUtc(local ?? '') - sampled;
  const fitting = [zone, machineZone()].find(
    (each) =>
      each &&
      (Number.isNaN(written) ? !Number.isNaN(offsetIn(each, 0)) : offsetIn(each, sampled) === written),
  );
  return (wallTime, near = 0) => {
    const wall = asUtc(wallTime);
    if (!fitting || Number.isNaN(wall)) return wall - written;
    // When the clocks go back, an hour comes twice.
    const candidates = [-DAY_MS, DAY_MS].map((side) => wall - offsetIn(fitting, wall + side));
    const real = candidates.filter((at) => at + offsetIn(fitting, at) === wall);
    return real.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0] ?? Math.max(...candidates);
  };
}

const ZONE_STEP_MS = 15 * MINUTE_MS;

/**
 * The clock, put right by a wall time whose instant is known to within a minute or two. One offset does not show a
 * change of the clocks, or a journey. `near` is when a file was last written, which its name cannot be after.
 */
export function correctedBy(clock: Clock, wallTime: string, instant: number): Clock {
  const error = instant - clock(wallTime, instant);
  const shift = Math.round(error / ZONE_STEP_MS) * ZONE_STEP_MS;
  if (!(Math.abs(shift) >= 60 * MINUTE_MS && Math.abs(error - shift) <= 2 * MINUTE_MS)) return clock;
  return (time, near) => {
    const at = clock(time, near);
    const applies = asUtc(time) - asUtc(wallTime) < DAY_MS && at + shift <= (near ?? Infinity) + MINUTE_MS;
    return applies ? at + shift : at;
  };
}
