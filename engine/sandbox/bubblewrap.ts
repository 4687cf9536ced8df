import { statSync } from 'node:fs';
import which from 'which';
import { cleanEnvironment, isWithin } from './host.ts';
import type { SandboxLayout, View } from './layout.ts';
import type { ProcessLaunch } from './process.ts';

export function findBubblewrap(): string | null {
  return which.sync('bwrap', { nothrow: true });
}

export const overlayWorkFolder = (view: View): string => `${view.store}-work`;

function mount({ kind }: SandboxLayout, view: View): string[] {
  if (kind !== 'overlay') return ['--bind', view.store, view.real];
  return ['--overlay-src', view.real, '--overlay', view.store, overlayWorkFolder(view), view.real];
}

/** Each folder appears at its real path, so commands run unchanged. */
export function bubblewrapLaunch(
  layout: SandboxLayout,
  argv: string[],
  cwd: string,
  input?: string,
): ProcessLaunch {
  const { views, readOnly, hidden, network, home, temp, realHome } = layout;
  const shown = [...views.map(({ real }) => real), ...readOnly];
  const covered = hidden.filter((path) => shown.some((folder) => isWithin(folder, path)));
  const options = [
    ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    network ? ['--share-net'] : [],
    ['--dev', '/dev', '--proc', '/proc', '--bind', temp, '/tmp'],
    realHome === '/' ? [] : ['--bind', home, realHome],
    readOnly.flatMap((path) => ['--ro-bind-try', path, path]),
    views.flatMap((view) => mount(layout, view)),
    covered.flatMap((path) =>
      statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path],
    ),
    ['--remount-ro', '/', '--chdir', cwd, '--'],
  ];
  return {
    argv: [findBubblewrap() ?? 'bwrap', ...options.flat(), ...argv],
    env: cleanEnvironment(layout.path, realHome, '/tmp'),
    input,
  };
}
