import { existsSync } from 'node:fs';
import { chromium, type LaunchOptions } from '@playwright/test';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** `CHROMIUM` if set, else the system's browser, else Playwright's own. */
export function findChromium(): string | undefined {
  const found = [
    process.env.CHROMIUM,
    ...NAMES.map((name) => which.sync(name, { nothrow: true })),
    MAC_CHROME,
    chromium.executablePath(),
  ];
  return found.find((path): path is string => typeof path === 'string' && existsSync(path));
}

export function launchOptions(): LaunchOptions {
  return { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] };
}
