"""A real terminal on an X server of our own, with keys to press and pixels to look at."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from math import inf

import pytest
from PIL import ImageGrab

PATIENCE_S = 120
_BETWEEN_PRESSES_S = 0.5
_PROGRAMS = ("Xvfb", "xterm", "xdotool")


def require_a_desktop():
    """In CI on Linux it is a failure, so that no test goes unrun."""
    if all(map(shutil.which, _PROGRAMS)):
        return
    must_run = os.environ.get("CI") == "true" and sys.platform == "linux"
    (pytest.fail if must_run else pytest.skip)("needs Xvfb, xterm and xdotool")


class Desktop:
    """With no window manager, keys go to the window under the pointer."""

    def __init__(self, stack, size):
        self._stack = stack
        ours, theirs = os.pipe()
        # Without -noreset it would start anew whenever a look at it ends before a window is up.
        options = ["-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        self._start(["Xvfb", "-displayfd", str(theirs), *options], pass_fds=[theirs])
        os.close(theirs)
        with open(ours) as announcement:
            self.display = ":" + announcement.readline().strip()
        self._env = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        self.xdotool("mousemove", "20", "20")

    def open(self, *command):
        self._start(command, env=self._env)

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *arguments], env=self._env, check=True, timeout=PATIENCE_S)

    def look(self):
        return ImageGrab.grab(xdisplay=self.display)

    def until(self, is_as_wanted, pressing=""):
        """The keys are pressed again and again, since one that comes too soon is ignored."""
        deadline_s = time.monotonic() + PATIENCE_S
        pressed_s = -inf
        while not is_as_wanted(screen := self.look()):
            assert time.monotonic() < deadline_s, "the screen never came to look as wanted"
            if pressing and time.monotonic() > pressed_s + _BETWEEN_PRESSES_S:
                self.xdotool("key", *pressing.split())
                pressed_s = time.monotonic()
            time.sleep(0.1)
        return screen

    def _start(self, command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, **options))
        self._stack.callback(process.terminate)


@contextlib.contextmanager
def open_desktop(size="800x600"):
    with contextlib.ExitStack() as stack:
        yield Desktop(stack, size)
