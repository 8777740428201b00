"""A real process on a pseudo-terminal, which must be left as it was found."""

import os
import select
import signal
import subprocess
import sys
import time

import pyte
import pytest

termios = pytest.importorskip("termios")

PATIENCE_S = 60
DEMO = ("demo", "--players", "3", "--no-motion")
LANPLAY = "from lanplay.cli import main; raise SystemExit(main())"
BROKEN = "from lanplay.ui.screen import controller; controller.{} = None; " + LANPLAY
# The alternate screen, the mouse and bracketed paste.
MODES = ("1049", "1000", "1003", "1006", "2004")


def lasting(modes):
    """macOS sets PENDIN by itself when a terminal goes back to editing lines."""
    return [*modes[:3], modes[3] & ~termios.PENDIN, *modes[4:]]


class Guest:
    def __init__(self, *flags, program=LANPLAY, **env):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (24, 80))
        self.modes, self.output = termios.tcgetattr(self.slave), b""
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *flags],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
            env=os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | env,
        )

    def read_until(self, happened, typing=b""):
        """Types again and again, since a key that comes too soon is ignored."""
        deadline_s = time.monotonic() + PATIENCE_S
        while not happened():
            assert time.monotonic() < deadline_s, self.output[-2000:]
            if select.select([self.master], [], [], 0.1)[0]:
                chunk = os.read(self.master, 65536)
                self.output += chunk
                self.stream.feed(chunk)
            elif typing:
                os.write(self.master, typing)

    def expect(self, text):
        def is_there():
            words = b" ".join(self.output.split())
            return text.encode() in words or text in "".join(self.screen.display)

        self.read_until(is_there)

    def finish(self, typing=b""):
        self.read_until(lambda: self.process.poll() is not None, typing)
        self.read_until(lambda: not select.select([self.master], [], [], 0)[0])
        text = self.output.decode()
        assert "Traceback" not in text
        assert lasting(termios.tcgetattr(self.slave)) == lasting(self.modes)
        assert all(text.rfind(f"\x1b[?{m}l") >= text.rfind(f"\x1b[?{m}h") for m in MODES)
        assert text.rfind("?25h") >= text.rfind("?25l"), "the cursor is hidden"
        return self.process.returncode


@pytest.fixture
def start():
    guests = []

    def start(*flags, **more):
        guests.append(Guest(*flags, **more))
        return guests[-1]

    yield start
    for guest in guests:
        guest.process.kill()
        guest.process.wait()
        os.close(guest.master)
        os.close(guest.slave)


@pytest.mark.slow
def test_ctrl_c_in_a_game_asks_and_then_leaves(start):
    guest = start(*DEMO)
    guest.expect("Widget")
    guest.expect("Press Enter when")
    os.write(guest.master, b"\r")
    guest.expect("suit best?")
    os.write(guest.master, b"\x03")
    guest.expect("Leave the table?")
    assert guest.finish(typing=b"y") == 0


@pytest.mark.slow
@pytest.mark.parametrize("number", ["SIGHUP", "SIGTERM"])
def test_a_signal(start, number):
    guest = start(*DEMO)
    guest.expect("How to play")
    guest.process.send_signal(getattr(signal, number))
    assert guest.finish() == 128 + getattr(signal, number)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--plain",)])
def test_the_terminal_goes_away_with_no_signal(start, flags):
    guest = start(*DEMO, *flags)
    guest.expect("Enter")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), guest.master)
    assert guest.process.wait(PATIENCE_S) == 128 + signal.SIGTERM


@pytest.mark.slow
@pytest.mark.parametrize("part", ["lobby_page", "Page"], ids=["later", "in the first frame"])
def test_a_fault_of_our_own(start, part):
    guest = start(*DEMO, program=BROKEN.format(part))
    assert guest.finish() == 70
    assert b"a fault of its own" in guest.output


@pytest.mark.slow
def test_plain_mode_takes_over_on_a_dumb_terminal_and_echoes_no_pick(start):
    guest = start(*DEMO, TERM="dumb", LC_ALL="C")
    guest.expect("headphones")
    guest.expect("Press Enter when")
    os.write(guest.master, b"ready\n")
    guest.expect("Type a number")
    assert guest.output.isascii() and b"\x1b" not in guest.output
    guest.output = b""
    guest.screen.reset()
    os.write(guest.master, b" , 2 , \n")
    guest.expect("Guest picked")
    assert b", 2 ," not in guest.output
    guest.process.send_signal(signal.SIGINT)
    guest.expect("Leave the table?")
    os.write(guest.master, b"y\n")
    assert guest.finish() == 0


def in_a_plain_game(start):
    guest = start(*DEMO, "--plain")
    guest.expect("Press Enter when")
    os.write(guest.master, b"\n")
    guest.expect("No talking yet.")
    return guest


@pytest.mark.slow
def test_plain_mode_does_not_echo_a_typed_card(start):
    guest = start(*DEMO, "--plain")
    guest.expect("Press Enter when")
    os.write(guest.master, b"card\n")
    guest.expect("It won't be shown.")
    os.write(guest.master, b"Zebra crossing\n")
    guest.read_until(lambda: termios.tcgetattr(guest.slave)[3] & termios.ECHO)
    assert guest.finish(typing=b"q\n") == 0
    assert b"Zebra" not in guest.output


@pytest.mark.slow
def test_plain_mode_takes_a_pasted_list_whose_last_line_has_no_end(start):
    guest = start(*DEMO, "--plain")
    guest.expect("Press Enter when")
    os.write(guest.master, b"card\n")
    guest.expect("It won't be shown.")
    os.write(guest.master, b"Zebra crossing\nbot\n\nleave")
    guest.expect("Press Enter to add 3 cards.")
    os.write(guest.master, b"\n")
    guest.expect("Added cards: 3 from")
    assert guest.finish(typing=b"q\n") == 0
    assert b"Zebra" not in guest.output


@pytest.mark.slow
def test_plain_mode_hides_picks_again_after_ctrl_z_and_fg(start):
    guest = in_a_plain_game(start)
    guest.process.send_signal(signal.SIGSTOP)
    os.waitpid(guest.process.pid, os.WUNTRACED)
    # As a shell does when it gets the terminal back.
    termios.tcsetattr(guest.slave, termios.TCSANOW, guest.modes)
    guest.process.send_signal(signal.SIGCONT)
    guest.read_until(lambda: not termios.tcgetattr(guest.slave)[3] & termios.ECHO)
    assert guest.finish(typing=b"q\n") == 0


@pytest.mark.slow
def test_plain_mode_plays_on_while_its_output_is_stopped(start, home):
    guest = in_a_plain_game(start)
    termios.tcflow(guest.slave, termios.TCOOFF)
    # The help can't be printed, and the next two lines are obeyed all the same.
    os.write(guest.master, b"?\nq\nq\n")
    guest.read_until(lambda: "standing up" in (home / "lanplay.log").read_text())
    termios.tcflow(guest.slave, termios.TCOON)
    assert guest.finish() == 0


@pytest.mark.slow
def test_plain_mode_keeps_a_half_typed_card_when_a_game_begins(start):
    guest = start(*DEMO, "--plain")
    guest.expect("Press Enter when")
    os.write(guest.master, b"\ncard Route 6")
    guest.expect("No talking yet.")
    os.write(guest.master, b"2\n")
    guest.expect("Your card goes into the next game")
    assert b"Sealed" not in guest.output
    assert guest.finish(typing=b"q\n") == 0
