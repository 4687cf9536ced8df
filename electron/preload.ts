/// <reference lib="dom" />
import { contextBridge, ipcRenderer } from 'electron';
import { type Desktop, type DesktopRequest, ENGINE_PORT, ENGINE_STOPPED } from '../shared/desktop.ts';
import { CHANNELS } from './channels.ts';

// A port cannot cross the context bridge, but a window message can carry one.
ipcRenderer.on(CHANNELS.port, ({ ports }) => window.postMessage(ENGINE_PORT, '/', ports));
ipcRenderer.on(CHANNELS.stopped, () => window.postMessage(ENGINE_STOPPED, '/'));

// A notification's click may open the window before the page listens.
const early: DesktopRequest[] = [];
let listener: ((request: DesktopRequest) => void) | null = null;
ipcRenderer.on(CHANNELS.request, (_event, request: DesktopRequest) =>
  listener ? listener(request) : early.push(request),
);

contextBridge.exposeInMainWorld('desktop', {
  connect: () => ipcRenderer.send(CHANNELS.connect),
  chooseFolder: () => ipcRenderer.invoke(CHANNELS.chooseFolder),
  preferences: (change) =>
    ipcRenderer.invoke(CHANNELS.preferences, change).catch(({ message }: Error) => {
      throw new Error(message.replace(/^Error invoking remote method '[^']*': Error: /, ''));
    }),
  onRequest(next) {
    listener = next;
    for (const request of early.splice(0)) next(request);
    return () => void (listener = null);
  },
} satisfies Desktop);
