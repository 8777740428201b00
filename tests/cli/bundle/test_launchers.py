"""The launchers for Linux and macOS, around a stand-in for Python. Wine runs those for Windows."""

import os
import shutil
import subprocess
import sys

import pytest

from lanplay.cli.bundle.assembly import assemble
from lanplay.cli.bundle.pins import Wheel
from lanplay.storage.packages import SYSTEMS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")

ECHO = '#!/bin/sh\nprintf "%s\\n" "$PWD" "${PYTHONHOME-unset}" "$@"\nexit 3\n'


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "Zoë's $games & fun" / "lanplay"
    for system in (SYSTEMS[0], SYSTEMS[2]):
        _, files = assemble(system, {}, {Wheel("pillow_heif-1-py3-none-any.whl", ""): {}})
        for name in (system.launcher, system.double_click):
            script(root / name, files[name].decode())
    script(root / "python/bin/python3.14", ECHO)
    return root


def run(*argv, cwd, **variables):
    environment = os.environ | {"PYTHONHOME": "/gone"} | variables
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 60}
    done = subprocess.run(argv, cwd=cwd, env=environment, **options)
    return done.returncode, done.stdout.splitlines()


@pytest.mark.parametrize("start", ["link", "Play.command"])
def test_arguments_folder_and_exit_code_pass_through_and_python_settings_do_not(root, start):
    (root.parent / "link").symlink_to("lanplay/lanplay")
    program = root.parent / start if start == "link" else root / start
    folder = root.parents[1].resolve()
    code, printed = run(program, "--name", "Ada * Bo", cwd=folder)
    assert printed == [str(folder), "unset", "-P", "-m", "lanplay", "--name", "Ada * Bo"]
    assert code == 3


def test_a_double_click_on_linux_opens_a_terminal(root, tmp_path):
    programs = tmp_path / "bin"
    script(programs / "gnome-terminal", ECHO)
    (programs / "dirname").symlink_to(shutil.which("dirname"))
    _, printed = run(root / "Play.sh", cwd=tmp_path, PATH=str(programs))
    assert printed[2:] == ["--", str(root / "Play.sh")]
