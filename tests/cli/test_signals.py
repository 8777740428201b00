"""Closing a Windows console, imitated: a handler runs in a thread, and then the process ends."""

import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, os, sys, threading, time, types
from lanplay.cli import dispatch, signals

handlers = []
def set_handler(handler, adds):
    handlers.append(handler) if adds else handlers.remove(handler)

def close_the_console():
    sys.stdin.readline()
    (handler,) = handlers
    assert not handler(0), "Ctrl-C is Python's"
    handler(2)
    os._exit(0)

def slow_command(arguments):
    try:
        print("working", flush=True)
        for _ in range(6000):
            time.sleep(0.01)
    finally:
        time.sleep(0.1)
        print("cleaned up", flush=True)

signals.sys = types.SimpleNamespace(platform="win32")
signals._CLEAN_UP_S = 60
threading.Thread(target=close_the_console, daemon=True).start()
if sys.platform == "win32":
    ctypes.windll.kernel32.SetConsoleCtrlHandler = set_handler
else:
    ctypes.WINFUNCTYPE = ctypes.CFUNCTYPE
    kernel32 = types.SimpleNamespace(SetConsoleCtrlHandler=set_handler)
    ctypes.windll = types.SimpleNamespace(kernel32=kernel32)
if sys.argv[1] == "history":
    dispatch._run = slow_command
else:
    from lanplay.cli.choice_of_face import Unattended
    Unattended.run = lambda self, post: __import__("trio").sleep_forever()
dispatch.main(sys.argv[1:])
"""


def output_after_closing(argv, once):
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", PROGRAM, *argv]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        for line in process.stdout:
            if once in line:
                break
        output, errors = process.communicate("close\n", timeout=90)
    assert errors == ""
    return output


def test_a_command_unwinds_before_windows_ends_it():
    assert output_after_closing(["history"], once="working") == "cleaned up\n"


@pytest.mark.slow
def test_a_game_is_left_in_good_order_before_windows_ends_it():
    output = output_after_closing(["demo", "--watch", "--json"], once='"playing"')
    assert '"event": "over"' in output
