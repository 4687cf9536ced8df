name: Newest Hermes

# PyPI stops at 0.19, which the ordinary checks use. Operators install later releases from git.
on:
  schedule:
    - cron: "17 5 * * 1,4"
  workflow_dispatch:
    inputs:
      tag:
        description: A tag of NousResearch/hermes-agent. Empty for its newest release.

permissions:
  contents: read

jobs:
  hermes:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - name: Find the release
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ inputs.tag }}
        run: |
          tag=${TAG:-$(gh release view --repo NousResearch/hermes-agent --json tagName --jq .tagName)}
          echo "HERMES_TAG=$tag" >> "$GITHUB_ENV"
          echo "Tested against Hermes $tag" >> "$GITHUB_STEP_SUMMARY"
      - name: Install it from its checkout
        run: |
          git clone --quiet --depth 1 --branch "$HERMES_TAG" https://github.com/NousResearch/hermes-agent "$RUNNER_TEMP/hermes-agent"
          python -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --quiet --editable "$RUNNER_TEMP/hermes-agent[anthropic]"
          echo "HERMES_TEST_VENV=$RUNNER_TEMP/venv" >> "$GITHUB_ENV"
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run --silent tools
      - run: npm run test:unit -- e2e/hermes
