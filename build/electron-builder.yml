appId: app.reflexdesk.desktop
productName: Reflex Desk
directories:
  buildResources: build/icons
  output: release
files:
  - dist/**
  - package.json
  - LICENSE
  # Electron's own Node loads better-sqlite3 13; the other copy is for Node 20.
  - "!node_modules/better-sqlite3-node20/**"
# Plain files: Hermes's Python, the bridge and the sandbox read them, and none of those can see inside an archive.
asar: false
# better-sqlite3 13 ships Node-API binaries, which Electron loads as they are.
npmRebuild: false
electronFuses:
  # The plugin's bridge is this executable run as Node, so that reflexes fire while the window is closed.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  # The desk keeps no cookie, and encrypting them would ask for the keychain.
  enableCookieEncryption: false
  # Flipping fuses breaks the ad-hoc signature that Apple silicon insists on.
  resetAdHocDarwinSignature: true
publish: null
mac:
  category: public.app-category.developer-tools
  target: dmg
win:
  target: nsis
linux:
  category: Development
  # Not `reflex-desk`, which is the command's name.
  executableName: reflex-desk-app
  maintainer: The Reflex Desk authors
  # No AppImage: it mounts at a new path on each run, and the plugin records the bridge's absolute command.
  target: tar.gz
