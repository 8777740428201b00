"""Starts `lanplay` on a laptop by forking a process that has already imported it.

A short game takes less CPU than the imports before it, and the LAN tests start hundreds of players.
A warm player is still a process of its own, with its own sockets, files, signals and exit code.

It skips two things: the interpreter's start and end, and a hash seed of its own. So a test that
gives `program=` gets a cold start, as do the players on a screen, `tests/cli` and the soak.
"""

import ctypes
import multiprocessing
import os
import signal
import sys

import trio

from lanplay.cli import main

# The last two are what a launch in JSON mode imports later.
_IMPORTED = [__name__, "lanplay.cli.launch", "lanplay.ui.json.face", "lanplay.net.mdns"]
_ANY_KIND_OF_NAMESPACE = 0


class WarmProcess:
    """As much of a `trio.Process` as the tests use. Its errors are added to that file."""

    def __init__(self, namespaces, arguments, environment, errors):
        forking = multiprocessing.get_context("forkserver")
        forking.set_forkserver_preload(_IMPORTED)
        its_input, our_input = forking.Pipe(duplex=False)
        our_output, its_output = forking.Pipe(duplex=False)
        with its_input, our_input, our_output, its_output:
            streams = its_input, its_output, errors
            self._process = forking.Process(
                target=_be_lanplay, args=(namespaces, arguments, environment, streams)
            )
            self._process.start()
            self.stdin = trio.lowlevel.FdStream(os.dup(our_input.fileno()))
            self.stdout = trio.lowlevel.FdStream(os.dup(our_output.fileno()))
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        if self.returncode is None:
            await trio.lowlevel.wait_readable(self._process.sentinel)
        return self.returncode

    def send_signal(self, number):
        # Once it has ended, its id may be another process's.
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _be_lanplay(namespaces, arguments, environment, streams):
    _take_as_standard_streams(*streams)
    for path in namespaces:
        _enter(path)
    os.environ.clear()
    os.environ.update(environment)
    sys.exit(main(arguments))


def _take_as_standard_streams(input_pipe, output_pipe, errors):
    with input_pipe, output_pipe, open(errors, "a") as error_file:
        for number, stream in enumerate((input_pipe, output_pipe, error_file)):
            os.dup2(stream.fileno(), number)
    # The old objects remember what kind of file they were opened on.
    sys.stdin = os.fdopen(0, "r")
    sys.stdout = os.fdopen(1, "w")
    sys.stderr = os.fdopen(2, "w", buffering=1)


def _enter(namespace):
    """Python has `os.setns` only from 3.12."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open(namespace) as file:
        if libc.setns(file.fileno(), _ANY_KIND_OF_NAMESPACE):
            raise OSError(ctypes.get_errno(), f"can't enter {namespace}")
