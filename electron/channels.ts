/** Every message between the preload script and the main process. */
export const CHANNELS = {
  connect: 'desk:connect',
  port: 'desk:port',
  stopped: 'desk:stopped',
  chooseFolder: 'desk:choose-folder',
  preferences: 'desk:preferences',
  request: 'desk:request',
} as const;
