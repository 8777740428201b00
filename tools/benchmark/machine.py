"""The hardware that the figures come from, and how busy it was."""

import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from lanplay.storage.files import sync
from tools.benchmark.bench import Bench
from tools.benchmark.report import figure

_FLUSHES = 100
_BATCH_BYTES = 400
_PAUSE_S = 0.002


def load() -> str:
    return Path("/proc/loadavg").read_text().split()[0]


def hardware(bench: Bench) -> str:
    if sys.platform != "linux":
        raise NotImplementedError
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = platform.machine()
    if models:
        processor = models[0]
    parts = [
        f"{len(os.sched_getaffinity(0))} cores of {processor}",
        f"{memory_gib:.0f} GiB",
        f"Linux {platform.release()}",
        f"Python {platform.python_version()}",
    ]
    if bench.has_baseline:
        parts.append(f"node {_output('node', '--version')}")
    return ", ".join(parts) + "."


def disk(folder: Path) -> str:
    """Writes as the journal does: a small batch into room that the file already has."""
    times_ms = []
    with (folder / "flushes").open("wb", buffering=0) as file:
        file.write(bytes(_FLUSHES * _BATCH_BYTES))
        sync(file.fileno())
        file.seek(0)
        for _ in range(_FLUSHES):
            time.sleep(_PAUSE_S)
            started_s = time.perf_counter()
            file.write(b"x" * _BATCH_BYTES)
            sync(file.fileno())
            times_ms.append(1000 * (time.perf_counter() - started_s))
    kind = _output("df", "--output=fstype", str(folder)).split()[-1]
    warning = ""
    if kind in ("tmpfs", "ramfs"):
        warning = " **That is no disk: choose another `--folder`.**"
    return (
        f"One journal write with its fdatasync: median {figure(median(times_ms), 'ms')}, "
        f"slowest {figure(max(times_ms), 'ms')}, on {kind}, which all the players "
        f"share.{warning}"
    )


def _output(*argv: str) -> str:
    return subprocess.run(argv, capture_output=True, text=True, check=True).stdout.strip()
