export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function dayOf(at: number | string): string {
  const [, month, day, year] = new Date(at)
    .toDateString()
    .split(' ')
    .map((part) => part.replace(/^0/, ''));
  return `${day} ${month} ${year}`;
}
