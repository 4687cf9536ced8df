// Usage: npm run bench:speed
// Times what a reflex adds to a turn: checking a large output, and routing. Exits with 1 if a target is missed.
import { loadavg } from 'node:os';
import { row } from './scale/figure.ts';
import { measureChecks } from './speed/checks.ts';
import { measureRoutingWithJobs } from './speed/routing.ts';

console.log('| work | measured | baseline | target | |\n| --- | --- | --- | --- | --- |');
for (const measure of [measureChecks, measureRoutingWithJobs]) {
  const figures = await measure();
  console.log(figures.map(row).join('\n'));
  if (figures.some(({ met }) => !met)) process.exitCode = 1;
}
console.log(`\nload ${loadavg()[0]?.toFixed(1)} at the end`);
