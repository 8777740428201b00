"""A terminal's echo and type-ahead, on each system. With no terminal, these do nothing."""

import contextlib
import os
import sys

_ENABLE_ECHO_INPUT = 4
_STD_INPUT_HANDLE = -10


class Keyboard:
    def __init__(self) -> None:
        self._is_terminal, self._echoes = os.isatty(0), True

    def decode(self, line: bytes) -> str:
        # A Windows console's raw stream is UTF-8 too.
        encoding = getattr(sys.stdin, "encoding", None) or "utf-8"
        return line.decode(encoding, "replace")

    def echo(self, on: bool) -> None:
        if not self._is_terminal or on == self._echoes:
            return
        self._echoes = on
        if sys.platform == "win32":
            import ctypes
            from ctypes import wintypes

            kernel, mode = ctypes.WinDLL("kernel32"), wintypes.DWORD()
            kernel.GetStdHandle.restype = wintypes.HANDLE
            handle = wintypes.HANDLE(kernel.GetStdHandle(_STD_INPUT_HANDLE))
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
                kernel.SetConsoleMode(
                    handle, mode.value & ~_ENABLE_ECHO_INPUT | _ENABLE_ECHO_INPUT * on
                )
        else:
            import termios

            with contextlib.suppress(termios.error):
                modes = termios.tcgetattr(0)
                modes[3] = modes[3] & ~termios.ECHO | termios.ECHO * on
                # Flushing keeps a half-typed pick from being shown once the echo is back.
                termios.tcsetattr(0, termios.TCSAFLUSH, modes)

    def forget(self) -> None:
        """Drops keys that were typed for whatever came before."""
        if not self._is_terminal:
            return
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            with contextlib.suppress(termios.error):
                termios.tcflush(0, termios.TCIFLUSH)
