"""Runs each target under atheris, in a process of its own, and counts the executions."""

import argparse
import importlib.util
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import tools.fuzz

# One input that takes longer, or a process that grows larger, is a failure.
LIMITS = ("-timeout=5", "-rss_limit_mb=512", "-max_len=16384")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.fuzz",
        description=tools.fuzz.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: all")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--folder", type=Path, help="keeps corpora, logs and failing inputs")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one saved input")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.worker:
        return _work(arguments.targets[0], arguments.folder, arguments.seconds)

    from tools.fuzz.targets import TARGETS

    if not set(arguments.targets) <= TARGETS.keys():
        parser.error(f"the targets are: {', '.join(TARGETS)}")
    if arguments.replay:
        for name in arguments.targets or TARGETS:
            TARGETS[name].run(arguments.replay.read_bytes())
        return 0
    if importlib.util.find_spec("atheris") is None:
        parser.error("atheris is not installed here; --help says how to get it")
    folder = arguments.folder or Path(tempfile.mkdtemp(prefix="lanplay-fuzz-"))
    passed = [
        _supervise(name, TARGETS[name].seeds(), folder, arguments.seconds)
        for name in arguments.targets or TARGETS
    ]
    return int(not all(passed))


def _supervise(name: str, seeds: list[bytes], folder: Path, seconds: int) -> bool:
    (folder / name).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / name / f"seed-{number}").write_bytes(seed)
    worker = ["-m", "tools.fuzz", name, "--worker", f"--folder={folder}", f"--seconds={seconds}"]
    log = folder / f"{name}.log"
    with log.open("wb") as output:
        code = subprocess.call([sys.executable, *worker], stdout=output, stderr=output)
    stats = dict(re.findall(r"stat::(\w+): +(\d+)", log.read_text(errors="replace")))
    runs = int(stats.get("number_of_executed_units", 0))
    peak = stats.get("peak_rss_mb", "?")
    outcome = "ok"
    if code != 0:
        outcome = f"FAILED, see {log}"
    print(f"{name:18} {runs:>10,} executions, {peak:>4} MB at most: {outcome}", flush=True)
    return code == 0


def _work(name: str, folder: Path, seconds: int) -> int:
    import atheris

    with atheris.instrument_imports(include=["lanplay", "lanplay_protocol", "protocol"]):
        from tools.fuzz.targets import TARGETS

    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={folder / name}-", *LIMITS]
    atheris.Setup([name, str(folder / name), "-print_final_stats=1", *flags], TARGETS[name].run)
    atheris.Fuzz()
    return 0


if __name__ == "__main__":
    sys.exit(main())
