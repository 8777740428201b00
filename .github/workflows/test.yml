# The README's two commands on each system, as a newcomer would type them, and a game found by mDNS.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # With CI=true, a test that lacks root, Spin or Linux fails instead of skipping. That is for
  # .ci/run, which installs all of them.
  CI: "false"

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # The oldest that pyproject.toml allows, and the newest that there is.
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          # Some tests run the released program, which they take from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      # On Windows, `py` would choose among all of the runner's Pythons.
      - run: python run.py demo
      # The demo and the suite keep to loopback. From macOS 15, a runner lets only root use the
      # local network.
      - name: Two players find each other by mDNS
        shell: bash
        run: ${{ runner.os == 'macOS' && 'sudo' || '' }} "$(command -v python)" -B -m tools.bots "$VENV_PYTHON" -B -m lanplay
        env:
          VENV_PYTHON: ${{ runner.os == 'Windows' && '.venv\Scripts\python.exe' || '.venv/bin/python' }}
      - run: python run.py test

  dependencies:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", dependencies: lowest }
          - { python: "3.x", dependencies: newest }
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - run: pipx install uv
      - run: .ci/versions python ${{ matrix.dependencies }}
