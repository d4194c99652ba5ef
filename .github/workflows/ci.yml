name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux app needs a glibc as new as its builder's, so that is not the latest Ubuntu.
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Test, lint, build and drive the app
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" CI=true bash .ci/run

      - name: Test
        if: runner.os != 'Linux'
        run: python scripts/test.py
      - name: Build
        if: runner.os != 'Linux'
        run: python scripts/build_app.py
      - name: Self-test the macOS app
        if: runner.os == 'macOS'
        run: dist/regviz.app/Contents/MacOS/regviz --self-test
      - name: Self-test the Windows app
        if: runner.os == 'Windows'
        run: dist/regviz/regviz-cli.exe --self-test

      - uses: actions/upload-artifact@v5
        with:
          name: regviz-${{ runner.os }}
          path: dist/regviz-*
          compression-level: 0
          if-no-files-found: error
