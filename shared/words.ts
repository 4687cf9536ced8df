/** "1 use", "3 uses". */
export function plural(count: number, one: string, many = `${one}s`): string {
  // The first use of a locale loads its data, which a command would notice.
  const figure = Number.isInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ',')
    : count.toLocaleString('en');
  return `${figure} ${count === 1 ? one : many}`;
}

/** Rounded, as "12,345". */
export const wholeFigure = (value: number): string => Math.round(value).toLocaleString('en');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A share as "31%", and a dash where there is none. */
export function percent(share: number | null): string {
  return share === null ? '–' : `${Math.round(share * 100)}%`;
}

/** "$12.40"; a small sum keeps two figures, as "$0.0031". */
export function dollars(value: number | null): string {
  if (value === null) return 'unknown';
  return `$${value >= 1e-6 && value < 0.1 ? value.toPrecision(2) : value.toFixed(2)}`;
}

/** 1,234 up to ten thousand, then 12K. */
export function count(value: number | null): string {
  if (value === null) return '–';
  return value.toLocaleString('en', {
    notation: Math.abs(value) < 10_000 ? 'standard' : 'compact',
    maximumFractionDigits: 1,
  });
}
