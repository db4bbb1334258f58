# NOT YET RUN. This file has passed actionlint, and its commands have been run on Debian, but never on GitHub.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  app:
    name: Standalone app for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux-x86_64
            runner: ubuntu-24.04
          - system: macos-arm64
            runner: macos-15
          - system: windows-x86_64
            runner: windows-2025
            check-options: --no-window # the runner has no graphics driver
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the app
        run: python make.py app
      - name: Test the app
        run: python packaging/check_app.py dist/diorama ${{ matrix.check-options }}
      - name: Pack the app # in an archive of its own, since an artifact does not keep a file executable
        run: tar -C dist -czf diorama-${{ matrix.system }}.tar.gz diorama
      - uses: actions/upload-artifact@v4
        with:
          name: diorama-${{ matrix.system }}
          path: diorama-${{ matrix.system }}.tar.gz
          if-no-files-found: error
