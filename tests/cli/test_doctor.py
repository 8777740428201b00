import errno
import json
import os
import socket
import subprocess
import sys
import threading

import pytest
import trio
import trio.testing

from lanplay.cli import doctor
from lanplay.errors import LanplayError
from lanplay.i18n.language import codes
from lanplay.net import advice, probes
from lanplay.net.addresses import parse_address, parse_ip
from lanplay.net.interfaces import scan
from lanplay.net.wire import Preamble
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tests.namespaces import Lan, require_namespaces
from tests.net.laptop import Laptop


@pytest.fixture
def alone(monkeypatch):
    """Other tests play on loopback at the same time, so the doctor must not hear them."""

    async def hear_nobody(reach):
        return [], None

    monkeypatch.setattr(probes, "browse", hear_nobody)
    monkeypatch.setattr(probes, "multicast_error", lambda local: None)


@pytest.fixture
def server():
    """Starts a server that greets two callers: the check of the port, and that of the peer."""
    with socket.create_server(("127.0.0.1", 0)) as listening:

        def serve(greeting):
            for _ in range(2):
                with listening.accept()[0] as caller:
                    caller.sendall(greeting)

        def start(greeting):
            threading.Thread(target=serve, args=(greeting,), daemon=True).start()
            return listening.getsockname()[1]

        yield start


def examine(lan, i, peer=None):
    code = f"from lanplay.cli import doctor; exit(doctor.run({peer!r}, None, None, True))"
    argv = lan.command(i, [sys.executable, "-c", code])
    return subprocess.Popen(argv, env=lan.environment(), stdout=subprocess.PIPE, text=True)


def findings(process, exit_code):
    report = json.loads(process.communicate()[0])
    assert (process.returncode, report["ok"]) == (exit_code, exit_code == 0)
    return "\n".join("{basis} {check} {level}: {text}".format(**f) for f in report["findings"])


@pytest.mark.parametrize(
    ("greeting", "exit_code", "words"),
    [
        (Preamble(2, b"").encode(), 0, ["lanplay answers at", "running here", "Use --join"]),
        (Preamble(3, b"").encode(), 1, ["version 3", "Upgrade lanplay on this laptop"]),
        (Preamble(1, b"").encode(), 1, ["Upgrade lanplay on that laptop"]),
        (b"SSH-2.0\r\n", 1, ["isn't lanplay", "Can't listen on TCP port"]),
    ],
)
def test_it_says_what_answers_at_an_address(alone, server, capsys, greeting, exit_code, words):
    port = server(greeting)
    assert doctor.run(f"127.0.0.1:{port}", "127.0.0.1", port, False) == exit_code
    printed = capsys.readouterr().out
    assert printed.index("Measured:") < printed.index("Guessed, not measured:")
    assert max(map(len, printed.splitlines())) < 80
    assert all(word in " ".join(printed.split()) for word in words)


@pytest.mark.parametrize("flags", [("a b", "127.0.0.1", 1), (None, "x", 1), (None, "::1", 70000)])
def test_a_malformed_flag_is_refused(flags):
    with pytest.raises(LanplayError):
        doctor.run(*flags, False)


@pytest.mark.slow
def test_on_a_lan_it_tells_health_from_isolation_and_from_no_network():
    require_namespaces()
    with Lan(4) as lan:
        friend = Laptop(lan, 1)
        friend.until_linked()
        lan.block_pair(1, 3)
        lan.ip(3, "link add tun0 up type bridge", "address add 10.8.0.2/24 dev tun0")
        lan.ip(4, "address flush dev eth0")
        healthy, isolated, offline = examine(lan, 2), examine(lan, 3, "10.77.0.1"), examine(lan, 4)

        report = findings(healthy, 0)
        assert "measured players ok: Heard a player over mDNS. lanplay answers at" in report
        assert "guessed" not in report
        report = findings(isolated, 1)
        assert "measured peer problem: Can't connect to 10.77.0.1:24816" in report
        assert all(f"guessed {cause}" in report for cause in ("isolation", "firewall", "vpn"))
        assert "measured interfaces problem: This laptop is on no network" in findings(offline, 1)
        assert friend.state["downs"] == 0
        assert friend.stop() == ""


@pytest.fixture
def failing_dials(monkeypatch):
    """Makes each dial fail after a while, with the error that trio would raise."""

    def fail_with(code, after_s=0):
        async def connect(sock, address):
            await trio.sleep(after_s)
            raise OSError(code, f"Error connecting to {address!r}: {os.strerror(code)}")

        with trio.socket.from_stdlib_socket(socket.socket()) as sock:
            monkeypatch.setattr(type(sock), "connect", connect)

    return fail_with


def test_a_refusal_as_slow_as_windows_is_not_taken_for_silence(failing_dials):
    failing_dials(errno.ECONNREFUSED, after_s=2.1)
    address, reach = parse_address("127.0.0.1:9"), scan(parse_ip("127.0.0.1"))
    clock = trio.testing.MockClock(autojump_threshold=0)
    knock = trio.run(probes.knock, address, reach, clock=clock)
    assert isinstance(knock.error, ConnectionRefusedError)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (errno.EHOSTUNREACH, "no route to host"),
        (errno.ENETUNREACH, "the network is unreachable"),
        (errno.EPERM, "operation not permitted"),
        (10013, "a firewall or a VPN on this laptop forbids it"),
        (10999, "error 10999"),
    ],
)
def test_a_failed_dial_is_explained_in_words(alone, failing_dials, capsys, code, reason):
    failing_dials(code)
    assert doctor.run("127.0.0.1:9", "127.0.0.1", None, True) == 1
    said = [finding["text"] for finding in json.loads(capsys.readouterr().out)["findings"]]
    assert f"Can't connect to 127.0.0.1:9: {reason}." in said


@pytest.mark.parametrize("code", [errno.ECONNREFUSED, errno.EHOSTUNREACH])
def test_the_report_is_translated(alone, failing_dials, capsys, code):
    failing_dials(code)
    with speaking(PSEUDO):
        assert doctor.run("127.0.0.1:9", "127.0.0.1", None, False) == 1
    adapters = (local.adapter for local in scan(parse_ip("127.0.0.1")).locals)
    assert untranslated(capsys.readouterr().out, *adapters) == set()


@pytest.mark.parametrize(
    ("darwin", "terminal", "needs_permission"),
    [
        ("24.1.0", "iTerm.app", True),
        ("25.0.0", "vscode", True),
        ("24.1.0", "Apple_Terminal", False),
        ("23.6.0", "iTerm.app", False),
    ],
)
def test_only_those_who_will_find_their_terminal_there_are_sent_to_the_local_network_list(
    monkeypatch, darwin, terminal, needs_permission
):
    monkeypatch.setattr(advice, "this_system", lambda: "macos")
    monkeypatch.setattr(advice.platform, "release", lambda: darwin)
    monkeypatch.setenv("TERM_PROGRAM", terminal)
    for text in (" ".join(advice.alone_advice()), advice.firewall_advice(24816)):
        assert ("Local Network" in text) == needs_permission


@pytest.mark.parametrize("system", ["linux", "macos", "macos-guarded", "windows", "wsl"])
@pytest.mark.parametrize("code", codes())
def test_advice_fits_the_lobby_on_every_system(monkeypatch, system, code):
    monkeypatch.setattr(advice, "_situation", lambda: system)
    with speaking(PSEUDO):
        assert not untranslated(" ".join([*advice.alone_advice(), advice.firewall_advice(1)]))
    with speaking(code):
        lines = advice.alone_advice()
    assert len(lines) <= 4
    assert max(map(len, lines)) <= 76
    assert "lanplay doctor" in lines[-1]
    assert "{" not in advice.firewall_advice(24816)


def test_advice_is_cheap_to_import_and_the_network_leaves_mdns_to_its_thread():
    code = (
        "import sys, lanplay.net.advice; assert 'trio' not in sys.modules;"
        "import lanplay.net.network; assert 'zeroconf' not in sys.modules;"
        # On Windows, trio imports asyncio for its own use.
        "assert sys.platform == 'win32' or 'asyncio' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_on_an_ipv6_only_hotspot_a_friend_is_not_taken_for_this_laptop():
    require_namespaces()
    with Lan(2) as lan:
        for i in (1, 2):
            lan.ip(
                i,
                f"address del {lan.address(i)}/24 dev eth0",
                "address add 192.0.0.2/32 dev eth0",
                f"address add 2001:db8::{i}/64 dev eth0 nodad",
            )
        friend = Laptop(lan, 2)
        friend.until_linked()
        report = findings(examine(lan, 1), 0)
        assert friend.state["addresses"][0] == "[2001:db8::2]:24816"
        assert friend.stop() == ""
    # At whichever of its two addresses answers first.
    assert any(f"lanplay answers at [{each}::2]" in report for each in ("2001:db8", "fe80"))
    assert "192.0.0.2" not in report
