name: Check and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - uses: actions/setup-python@v6
        with: { python-version: "3.12" }
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      # The Electron test fails, instead of skipping, if the binary is missing.
      REQUIRE_ELECTRON: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npx --no install-electron
      - name: Electron test (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum npm run test:browser -- electron.spec.ts
      - name: Electron test
        if: runner.os != 'Linux'
        run: npm run test:browser -- electron.spec.ts
      - run: npm run package
      # Ubuntu 24.04 needs the AppArmor profile that a .deb installs. A .deb must name a homepage.
      - name: Package a .deb
        if: runner.os == 'Linux'
        run: npm run package -- --linux deb -c.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v6
        with:
          name: reflex-desk-${{ runner.os }}
          path: |
            release/*.deb
            release/*.dmg
            release/*.exe
            release/*.tar.gz
          if-no-files-found: error
