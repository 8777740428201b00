"""The full-screen client in a tmux of its own."""

import contextlib
import os
import shlex
import shutil
import subprocess

import pytest

from tests.players import LANPLAY

# The pause in a long wait on a window: each look starts a tmux, and each key makes the screen draw.
GLANCE_S = 0.1


class Window:
    def __init__(self, socket):
        self._tmux = ["tmux", "-u", "-f", os.devnull, "-L", socket]

    def run(self, *words, **options):
        return subprocess.run(
            [*self._tmux, *words], capture_output=True, text=True, **options
        ).stdout

    def press(self, *keys):
        self.run("send-keys", *keys)

    @property
    def text(self):
        return self.run("capture-pane", "-p")


@contextlib.contextmanager
def open_window(party, laptop, *flags, program=LANPLAY, **variables):
    if not shutil.which("tmux"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs tmux")
    window = Window(f"lanplay-{party.table}-{laptop}")
    command = shlex.join(party.lan.command(laptop, [*program, *flags]))
    environment = party.lan.environment() | {"LANG": "C.UTF-8", "SHELL": "/bin/sh"} | variables
    # On a line of its own, since keys that came late are echoed, and could make it wrap.
    script = f"{command}; printf '\\nexit %s\\n' $?; cat"
    window.run("new-session", "-d", "-x80", "-y24", script, env=environment)
    try:
        yield window
    except AssertionError as error:
        error.add_note(f"The window showed:\n{window.text}")
        raise
    finally:
        window.run("kill-server")
