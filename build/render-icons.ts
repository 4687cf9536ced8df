// Draws every PNG icon from icon.svg: `npm run icons`. electron-builder makes the .icns and .ico from icon.png.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { launchOptions } from '../e2e/support/chromium.ts';

const folder = join(import.meta.dirname, 'icons');
const logo = readFileSync(join(folder, 'icon.svg'), 'utf8');
const outline = logo
  .replace(/<rect[^>]*>/, '')
  .replace('#fff', '#000')
  .replace('0 0 64 64', '9 9 46 46');
const dot = '<svg viewBox="0 0 16 16"><circle cx="8" cy="8" r="6" fill="#d6383e" stroke="#fff"/></svg>';
const alarmed = logo
  .replace('#4f56d3', '#d6383e')
  .replace(/ d="[^"]*"/, ' d="M32 16v20M32 47v1"')
  .replace('stroke-width="5"', 'stroke-width="8"');

const ICONS: [name: string, svg: string, size: number][] = [
  ['icon', logo, 1024],
  ['tray', logo, 32],
  ['tray-incident', alarmed, 32],
  ['trayTemplate', outline, 16],
  ['trayTemplate@2x', outline, 32],
  ['badge', dot, 16],
];

const browser = await chromium.launch(launchOptions());
for (const [name, svg, size] of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<body style="margin: 0; display: grid">${svg}`);
  await page.screenshot({ path: join(folder, `${name}.png`), omitBackground: true });
}
await browser.close();
