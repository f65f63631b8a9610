name: Tests and bundles

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so that one is the oldest.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Lint, test, and build and test the bundle
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python run.py test
      - name: Build the bundle, and train with it
        if: runner.os != 'Linux' && !cancelled()
        run: |
          python run.py bundle
          dist/descent-explorer/descent-explorer train data/houses.csv --target price
      - uses: actions/upload-artifact@v4
        if: "!cancelled()"
        with:
          name: bundle-${{ runner.os }}
          path: |
            dist/*.zip
            dist/*.tar.xz
