"""Sets up a fresh clone in .venv, then plays the demo or runs the tests.

python3 run.py setup
python3 run.py demo [OPTIONS]
python3 run.py test [--quick] [PYTEST OPTIONS]

--quick leaves out the tests that are marked `slow`.
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
WORKERS_FOR_A_CORE = 3
MOST_WORKERS = 16


def pip() -> "list[str]":
    """The environment's own pip, or else this Python's, aimed at the environment."""
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    for attempt in ("pip", "ensurepip"):
        arguments = ["--version"] if attempt == "pip" else []
        if subprocess.run([PYTHON, "-m", attempt, *arguments], capture_output=True).returncode == 0:
            return [str(PYTHON), "-m", "pip"]
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")


def install(what: str, *requirements: str) -> None:
    """Only once for each state of the project's requirements, so a second run needs no network."""
    sources = (ROOT / name for name in ("pyproject.toml", "requirements.lock"))
    state = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = VENV / f"{what}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state:
        return
    print(f"Installing the {what} into {VENV} ...", flush=True)
    command = [*pip(), "install", "--quiet", "--disable-pip-version-check", *requirements]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("That failed. The first run needs the internet; pip's message is above.")
    stamp.write_text(state)


def pytest_arguments(given: "list[str]") -> "list[str]":
    """Those that were given come last, so they override ours."""
    if "--quick" in given:
        others = [argument for argument in given if argument != "--quick"]
        return ["-n", "auto", "--dist=loadgroup", "-m", "not slow", *others]
    workers = "auto"
    if sys.platform == "linux":
        # Only here do the tests on a LAN run. They wait a lot, so a core can serve several.
        cores = len(os.sched_getaffinity(0))
        workers = str(min(WORKERS_FOR_A_CORE * cores, MOST_WORKERS))
    return ["-n", workers, "--dist=loadgroup", *given]


def start_tests(given: "list[str]") -> "subprocess.Popen[bytes]":
    environment = dict(os.environ)
    # The tests start hundreds of processes, which would otherwise each compile the project.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [str(PYTHON), "-m", "pytest", *pytest_arguments(given)]
    return subprocess.Popen(command, cwd=ROOT, env=environment)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("lanplay needs Python 3.11 or later.")
    if not arguments or arguments[0] not in ("demo", "test", "setup"):
        sys.exit(__doc__)
    task, *rest = arguments
    if task != "demo":
        install("tools", "--require-hashes", "-r", "requirements.lock")
    install("game", "--editable", ".")
    if task == "setup":
        return 0
    if task == "demo":
        child = subprocess.Popen([PYTHON, "-m", "lanplay", "demo", *rest])
    else:
        child = start_tests(rest)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The child has had the same Ctrl-C, and decides what it means.
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
