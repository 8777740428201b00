"""A host hands lanplay to a laptop that doesn't have it: from the lobby, to a browser or curl."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from random import Random

import pytest
import trio

from lanplay.storage.packages import SYSTEMS
from lanplay.ui.export.guests_page import line_to_paste
from tests.lan.browser import require_chromium
from tests.lan.tmux import open_window
from tests.players import PATIENCE_S

ROOT = Path(__file__).parents[2]
LINUX = SYSTEMS[0]
CURL_CANT_CONNECT = 7


def make_packages(folder, ballast=0):
    """In each, the launcher only says that it has run."""
    folder.mkdir(parents=True)
    archive = io.BytesIO()
    files = {"lanplay": b"#!/bin/sh\necho launched\n", "ballast": Random(1).randbytes(ballast)}
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"lanplay/{name}")
            entry.size = len(content)
            entry.mode = 0o755
            tar.addfile(entry, io.BytesIO(content))
    for system in SYSTEMS:
        (folder / system.file_name).write_bytes(archive.getvalue())
    return archive.getvalue()


async def run_on(party, laptop, *argv, **options):
    environment = {
        name: value
        for name, value in party.lan.environment().items()
        if "proxy" not in name.lower()
    }
    with trio.fail_after(PATIENCE_S):
        return await trio.run_process(
            party.lan.command(laptop, argv),
            env=environment,
            capture_stdout=True,
            stderr=subprocess.DEVNULL,
            **options,
        )


async def is_served(party, laptop, url):
    done = await run_on(party, laptop, "curl", url, check=False)
    assert done.returncode in (0, CURL_CANT_CONNECT)
    return done.returncode == 0


@pytest.fixture
def curl():
    if not shutil.which("curl"):
        pytest.skip("needs curl")


async def test_a_browser_gets_its_own_systems_package_in_its_own_language(sealed, tmp_path):
    require_chromium()
    package = make_packages(tmp_path / "host" / "packages")
    async with sealed(2) as party:
        with open_window(party, 1, "--name", "Ada", LANPLAY_HOME=str(tmp_path / "host")) as host:
            await party.until(lambda: "i invite" in host.text)
            host.press("i")
            await party.until(lambda: "opens http://10.77.0.1 in a browser" in host.text)
            assert "▄█  █▀█   ▀▀█ ▀▀█   █▀█   ▄█" in host.text

            visit = ("http://10.77.0.1", tmp_path, "de-CH", "Mozilla/5.0 (Windows NT 10.0)")
            done = await run_on(
                party, 2, sys.executable, "-m", "tests.lan.browser", *visit, cwd=ROOT
            )
            await party.until(lambda: "1 download is done." in host.text)
    seen = json.loads(done.stdout)
    assert (seen["language"], seen["complaints"]) == ("de", [])
    assert "Für Windows herunterladen" in seen["text"]
    assert "Hämta för Windows" in seen["text in Swedish"]
    assert seen["selected"].strip() == line_to_paste(SYSTEMS[-1], "http://10.77.0.1")
    assert seen["downloaded"] == "lanplay-windows-x86_64.zip"
    assert (tmp_path / seen["downloaded"]).read_bytes() == package


async def test_the_lobby_serves_only_from_the_invitation_to_the_game(sealed, curl, tmp_path):
    url = "http://10.77.0.1"
    async with sealed(2) as party:
        party.lan.ip(1, "address add 10.77.0.200/24 dev eth0")
        # Otherwise the guest's system could take in the whole file at once.
        await run_on(party, 2, "sh", "-c", "echo 4096 65536 65536 > /proc/sys/net/ipv4/tcp_rmem")
        flags = ("--variant", "duo", "--guest", "Gus", "--interface", "10.77.0.1")
        host = await party.launch("Ada", *flags, holds={"rate-both"})
        await host.send(do="share")
        await party.until(lambda: "`lanplay bundle`" in host.last("error").get("message", ""))
        make_packages(host.home / "packages", ballast=2 << 20)
        assert not await is_served(party, 2, url)

        for wanted in (url, None, url):
            await host.send(do="share", value=wanted is not None)
            await party.until(lambda wanted=wanted: host.last("sharing").get("url", "") == wanted)
            assert await is_served(party, 2, url) == (wanted is not None)
        assert not await is_served(party, 2, "http://10.77.0.200")

        # The guest's download stands still, with the pipe full, until the game has begun.
        gate = tmp_path / "gate"
        hold = f"tar() {{ until [ -e '{gate}' ]; do sleep 0.05; done; command tar \"$@\"; }}; "
        pasted = []

        async def paste():
            line = hold + line_to_paste(LINUX, url)
            pasted.append(await run_on(party, 2, "sh", "-c", line, cwd=tmp_path))

        party.nursery.start_soon(paste)
        await party.until(lambda: host.last("sharing")["downloading"])
        await host.send(do="ready")
        await party.until(lambda: host.last("playing") and host.last("sharing")["url"] is None)
        assert not await is_served(party, 2, url)
        await host.send(do="share")
        await party.until(lambda: "only works in the lobby" in host.last("error")["message"])
        assert host.last("sharing")["downloading"] == 1
        gate.touch()
        await party.until(lambda: pasted)
        assert pasted[0].stdout == b"launched\n"
        assert host.complaints == ""


async def test_ctrl_c_waits_for_a_download_until_it_is_pressed_again(sealed, curl, tmp_path):
    make_packages(tmp_path / "packages", ballast=2 << 20)
    async with sealed(2) as party:
        party.lan.slow_down(2, kbit_per_s=100)
        # Unlike dash, bash outlives a Ctrl-C that its command has dealt with.
        with open_window(party, 1, "share", str(tmp_path / "packages"), SHELL="/bin/bash") as host:
            await party.until(lambda: "Ctrl-C to stop" in host.text)
            assert "▄█  █▀█   ▀▀█ ▀▀█   █▀█   ▄█" in host.text
            download = ("curl", f"http://10.77.0.1/{LINUX.file_name}")
            party.nursery.start_soon(partial(run_on, party, 2, *download, check=False))
            await party.until(lambda: "1 download is under way" in host.text)
            host.press("C-c")
            await party.until(lambda: "Waiting for the downloads" in host.text)
            assert not await is_served(party, 1, "http://10.77.0.1")
            assert "exit" not in host.text
            host.press("C-c")
            await party.until(lambda: "exit 130" in host.text)
