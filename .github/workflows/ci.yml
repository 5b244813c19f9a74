name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      MEMBLAME_REQUIRE_EDITOR: '1'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum npm test
      - if: runner.os != 'Linux'
        run: npm test
      - if: runner.os != 'Windows'
        run: npm run test:client
      - run: npm run package
      - if: runner.os == 'Linux'
        uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: '*.vsix'
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: .cache/screenshots
          include-hidden-files: true
