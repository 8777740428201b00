# Builds the five packages on Linux, and starts each on its own system. A tag such as v1.2 then
# publishes them; started by hand, it only leaves them as an artifact.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python run.py setup
      - run: .venv/bin/lanplay bundle dist
      - run: .venv/bin/python -m tools.packages dist --contents-only
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
          compression-level: 0

  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        # From macOS 15, a runner lets only root use the local network.
        include:
          - { os: ubuntu-latest, system: linux-x86_64 }
          - { os: ubuntu-24.04-arm, system: linux-arm64 }
          - { os: macos-latest, system: macos-arm64, as_root: sudo }
          - { os: macos-15-intel, system: macos-x86_64, as_root: sudo }
          - { os: windows-latest, system: windows-x86_64 }
          - { os: windows-11-arm, system: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      LAUNCHER: ${{ startsWith(matrix.system, 'windows') && 'guest\lanplay\lanplay.cmd' || 'guest/lanplay/lanplay' }}
    steps:
      - uses: actions/checkout@v5
      # For the script that starts two players. The package uses its own.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - if: runner.os != 'Windows'
        run: |
          mkdir guest
          tar -xzf dist/lanplay-${{ matrix.system }}.tar.gz -C guest
          "$LAUNCHER" demo
      - if: runner.os == 'Windows'
        shell: cmd
        run: mkdir guest && tar -xf dist\lanplay-${{ matrix.system }}.zip -C guest && call %LAUNCHER% demo
      - name: Two players find each other by mDNS
        run: ${{ matrix.as_root }} "$(command -v python)" -m tools.bots "$LAUNCHER"

  publish:
    if: github.ref_type == 'tag'
    needs: start
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "$NOTES"
        env:
          GH_TOKEN: ${{ github.token }}
          NOTES: >-
            Unpack the package for your system, and double-click Play in the folder lanplay.
            CHANGELOG.md says what has changed. Some of what is inside is under the GPL:
            lanplay/licences/README.txt says where its source is.
