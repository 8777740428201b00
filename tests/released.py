"""The released programs, taken from this repository's history."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parent.parent
# Both speak version 1 of the link. The second brought guests, added cards and photos.
RELEASES = FIRST, SECOND = "c4bd608", "a655efc"
# The game of the first release's vectors, from which tests/storage/version_1 was written.
FIRST_GAME = "1b96c4b37d8352e385e534620b2c281a42661c99aa950ace6f3a214c5b59ec1d"


def released_source(folder, commit):
    """Unpacks it in the folder that the fixture `releases` gives, unless that has been done."""
    source = folder / commit
    with FileLock(folder / f"{commit}.lock"):
        if not source.exists():
            _unpack(commit, source)
    return source


def _unpack(commit, source):
    if not shutil.which("git") or not (ROOT / ".git").exists() or (ROOT / ".git/shallow").exists():
        pytest.skip("needs git, and a clone with its history")
    archive = source.with_suffix(".zip")
    git = ["git", "-C", ROOT, "archive", "-o", archive, commit, "lanplay", "protocol"]
    subprocess.run(git, check=True)
    shutil.unpack_archive(archive, source)


def released_vectors(folder, commit):
    return json.loads((released_source(folder, commit) / "protocol/vectors.json").read_bytes())


def released_program(folder, commit):
    """The command that runs it."""
    source = released_source(folder, commit)
    paths = [str(source), str(source / "protocol")]
    code = f"import sys; sys.path[:0] = {paths!r}; from lanplay.cli import main; sys.exit(main())"
    return sys.executable, "-c", code
