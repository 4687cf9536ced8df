/** Recharts draws SVG attributes, so the theme reaches it as CSS variables. */
export const AXIS = {
  tick: { fill: 'var(--text-muted)', fontSize: 11 },
  tickLine: false,
  axisLine: false,
} as const;

export const GRID = { stroke: 'var(--border)', vertical: false } as const;

export const SHARE_TICKS = [0, 0.25, 0.5, 0.75, 1];
