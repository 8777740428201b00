"""A laptop on a released commit meets today's: they don't link, and each names the other."""

import contextlib
import json
import subprocess

import pytest

from tests.lan.tmux import GLANCE_S, open_window
from tests.players import LANPLAY
from tests.released import RELEASES, SECOND, released_program

OLDER = "The laptop at 10.77.0.1 has an older lanplay: they should upgrade."
NEWER = "has a newer lanplay: you should upgrade."


def problems(player):
    return player.last("network").get("problems", [])


def doctor(party, laptop, program):
    argv = party.lan.command(laptop, [*program, "doctor", "--json"])
    done = subprocess.run(argv, env=party.lan.environment(), capture_output=True)
    return " ".join(finding["text"] for finding in json.loads(done.stdout)["findings"])


@pytest.mark.parametrize("commit", RELEASES)
async def test_each_lobby_and_each_doctor_says_who_should_upgrade(sealed, releases, commit):
    released = released_program(releases, commit)
    async with sealed(2) as party:
        old = await party.launch("Old", program=released)
        ada = await party.launch("Ada")
        await party.until(lambda: problems(ada) == [OLDER] and NEWER in str(problems(old)))
        assert "Upgrade lanplay on this laptop" in doctor(party, 1, released)
        assert "Upgrade lanplay on that laptop" in doctor(party, 2, LANPLAY)
        await party.until(lambda: old.last("lobby") and ada.last("lobby"))
        assert [player.last("lobby")["players"] for player in (old, ada)] == [["Old"], ["Ada"]]


@pytest.mark.parametrize("face", [(), ("--plain",)], ids=["full screen", "plain"])
@pytest.mark.parametrize("commit", RELEASES)
async def test_people_are_told_on_both_sides(sealed, tmp_path, releases, commit, face):
    programs = {1: released_program(releases, commit), 2: LANPLAY}

    def shows(laptop, text):
        return text in " ".join(windows[laptop].text.split())

    async with sealed(2) as party:
        with contextlib.ExitStack() as stack:
            windows = {}
            for laptop, program in programs.items():
                flags, home = ("--name", f"P{laptop}", *face), str(tmp_path / f"P{laptop}")
                window = open_window(party, laptop, *flags, program=program, LANPLAY_HOME=home)
                windows[laptop] = stack.enter_context(window)
            await party.until(
                lambda: shows(1, "has a newer lanplay") and shows(2, OLDER), pause_s=GLANCE_S
            )


async def test_an_older_laptop_with_guests_is_named_once_and_holds_nobody_up(sealed, releases):
    async with sealed(2) as party:
        flags = "--guest", "Gus", "--guest", "Hal"
        await party.launch("Old", *flags, program=released_program(releases, SECOND))
        ada = await party.launch("Ada", "--players", 3, "--cards", 3, "--target", 1)
        await party.until(lambda: problems(ada) == [OLDER])
        for _ in range(2):
            await ada.send(do="bot")
        await party.finish(ada)
    assert problems(ada) == [OLDER]
