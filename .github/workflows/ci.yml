name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Install system packages
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y bubblewrap xvfb libgtk-3-0t64 libnss3 libasound2t64 libgbm1
      - name: Install and build, with the pinned Electron
        id: setup
        run: |
          npm run setup
          pinned=$(node -p "require('./package.json').devDependencies.electron")
          test "$(tr -d 'v\r\n' <node_modules/electron/dist/version)" = "$pinned"
      - name: Allow the sandboxes
        if: runner.os == 'Linux'
        run: sudo resources/bin/allow-sandboxes node_modules/electron/dist/electron
      - name: Check format, lint and types
        if: runner.os == 'Linux'
        run: npm run format:check && npm run lint && npm run typecheck
      # The tests start `lathe` through its shell script, and set their projects up with POSIX tools.
      - name: Test
        if: runner.os != 'Windows'
        run: npm test
      - name: Package
        id: package
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Install the deb, and judge a command in its sandbox
        if: ${{ !cancelled() && steps.package.outcome == 'success' && runner.os == 'Linux' }}
        run: |
          sudo apt-get install -y ./release/*.deb
          lathe check --mode sandboxed-auto --json 'touch file' | grep '"sandboxed":true'
      - name: Judge commands with the packaged app
        if: ${{ !cancelled() && steps.package.outcome == 'success' && runner.os != 'Linux' }}
        run: |
          case $RUNNER_OS in
            Windows) lathe=(release/win*-unpacked/resources/bin/lathe.cmd) ;;
            *) lathe=(release/mac*/Lathe.app/Contents/Resources/bin/lathe) ;;
          esac
          # On standard input, so that no shell in between reads the command.
          judge() { printf '{"command":"%s"}\n' "$1" | "${lathe[0]}" check --json - | grep "\"outcome\":\"$2\""; }
          judge 'git status' allow
          judge 'touch file' ask
          judge 'curl example.com' refuse
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lathe-${{ matrix.os }}
          path: |
            release/lathe-*
            test-results/
