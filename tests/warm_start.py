"""Runs a Python command on a laptop by forking a process that has already done its imports.

A short game takes less CPU than the imports before it, and the LAN tests start hundreds of players.
A warm one is still a process of its own, with its own sockets, files, signals and exit code.

It skips two things: the interpreter's start and end, and a hash seed of its own. So these start
cold: a player with `starts_cold`, the players on a screen, `tests/cli` and the soak.
"""

import ctypes
import multiprocessing
import os
import runpy
import signal
import sys

import trio

_PROJECT = ("lanplay", "lanplay_protocol")
_ANY_KIND_OF_NAMESPACE = 0


class WarmProcess:
    """The command is `python -m` or `python -c`. Its errors are added to the file `errors`."""

    def __init__(self, command, namespaces, environment, errors):
        forking = multiprocessing.get_context("forkserver")
        forking.set_forkserver_preload([__name__, "tests.warm_up"])
        its_input, our_input = forking.Pipe(duplex=False)
        our_output, its_output = forking.Pipe(duplex=False)
        with its_input, our_input, our_output, its_output:
            streams = its_input, its_output, errors
            self._process = forking.Process(
                target=_be, args=(list(map(str, command)), namespaces, environment, streams)
            )
            self._process.start()
            self.stdin = self._opened(os.dup(our_input.fileno()), "w")
            self.stdout = self._opened(os.dup(our_output.fileno()), "r")
        self.pid = self._process.pid

    def _opened(self, descriptor, mode):
        return os.fdopen(descriptor, mode)

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        # Once it has ended, its id may be another process's.
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def join(self):
        self._process.join()


class WarmTrioProcess(WarmProcess):
    """As much of a `trio.Process` as the tests use."""

    def _opened(self, descriptor, mode):
        return trio.lowlevel.FdStream(descriptor)

    async def wait(self):
        if self.returncode is None:
            await trio.lowlevel.wait_readable(self._process.sentinel)
        return self.returncode


def _be(command, namespaces, environment, streams):
    _take_as_standard_streams(*streams)
    for path in namespaces:
        _enter(path)
    os.environ.clear()
    os.environ.update(environment)
    match command:
        case [_python, "-m", module, *arguments]:
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__")
        case [_python, "-c", code, *arguments]:
            sys.argv = ["-c", *arguments]
            _forget_the_project()
            exec(code, {"__name__": "__main__"})
        case _:
            raise ValueError(f"{command} needs a cold start")


def _forget_the_project():
    """Code may import a released lanplay, or patch one of our modules before the rest see it."""
    for name in list(sys.modules):
        if name.partition(".")[0] in _PROJECT:
            del sys.modules[name]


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
