"""Whole games between real processes, which find each other over real mDNS."""

import re

import pytest

from lanplay.games.base import Result
from lanplay.record.audit import audit_file
from tests.lan.tmux import GLANCE_S, open_window

# One worker plays these in turn. Side by side, their processes would starve each other.
crowded = pytest.mark.xdist_group("crowds")


def stories(players):
    return [[(r["card"], r.get("focus"), r["picks"]) for r in p.all("result")] for p in players]


@crowded
async def test_given_only_names_seven_play_fifteen_cards_one_of_them_on_screen(sealed, home):
    laptops = 7
    async with sealed(laptops) as party:
        scripts = [await party.launch(f"P{n}") for n in range(1, laptops)]
        with open_window(party, laptops, "--name", "Screen", "--no-motion") as window:
            await party.until(
                lambda: all(len(p.last("lobby").get("players", ())) == laptops for p in scripts)
            )
            for script in scripts:
                await script.send(do="ready")
            await party.until(lambda: len(scripts[0].last("lobby")["ready"]) == laptops - 1)
            await party.until(lambda: all(script.name in window.text for script in scripts))
            await party.until(lambda: "Enter ready" in window.text)
            window.press("Enter")

            def play():
                # The screen ignores a key that comes too soon, so each is pressed until it works.
                text = window.text
                if all(script.last("over") for script in scripts):
                    window.press("q", "y")
                elif "Check words" not in text:
                    window.press(
                        "1" if "to seal your" in text else "n" if "y yes" in text else "Enter"
                    )
                return "exit 0" in text

            await party.until(play, pause_s=GLANCE_S)
            shown = re.search(r"Fingerprint.*?((?:[0-9a-f]{4} ){7}[0-9a-f]{4})", window.text)[1]
        report = await party.finish(*scripts)

    (transcript,) = (home / "transcripts").glob("*.lanplay")
    assert shown == report.fingerprint == audit_file(transcript).fingerprint
    first, *others = stories(scripts)
    assert len(first) == 15
    assert all(story == first for story in others)
    assert all(len(picks) == laptops and picks["Screen"] == "P1" for _, _, picks in first)


@pytest.mark.parametrize(
    "laptops, flags, cards",
    [
        (3, "--cards 12 --target 11", 12),
        (3, "--variant we-are-one", None),
        (4, "--game orangino --turns 2", None),
        (3, "--variant reasons --turns 2", 6),
        (3, "--variant no-markers --turns 1 --order panel-first --colours green", 3),
        (2, "--variant duo", 10),
        pytest.param(16, "--game orangino --variant no-markers --turns 1", 16, marks=crowded),
    ],
)
async def test_each_variant_is_played_to_its_end(sealed, laptops, flags, cards):
    async with sealed(laptops) as party:
        flags = "--players", laptops, *flags.split()
        # One starts cold, so that the order of a set differs between laptops, as it really does.
        players = [await party.launch("P1", *flags, starts_cold=True)]
        players += [await party.launch(f"P{n}", *flags) for n in range(2, laptops + 1)]
        report = await party.finish(*players)
    first, *others = stories(players)
    assert all(story == first for story in others)
    assert (
        len(first) == (cards or sum(isinstance(entry, Result) for entry in report.dealer.log)) > 0
    )
    assert not any(player.all("error") for player in players)


async def test_six_people_play_in_teams(sealed):
    async with sealed(6) as party:
        flags = "--players", 6, "--cards", 3
        players = [await party.launch(f"P{n}", "--team", f"T{n // 2}", *flags) for n in range(6)]
        await party.finish(*players)
    teams = ["T0", "T1", "T2"]
    assert sorted(players[0].all("ask")[0]["options"]) == teams
    assert [sorted(result["picks"]) for result in players[0].all("result")] == [teams] * 3


async def test_a_lost_game_goes_into_overtime_and_stays_lost(sealed):
    async with sealed(3) as party:
        players = await party.gather(3, "--cards", 1, holds={"pick", "overtime"})
        for kind, values in (
            ("pick", ["P1", "P2", "P3"]),
            ("overtime", [True, True, False]),
            ("pick", ["P1"] * 3),
        ):
            await party.until(lambda kind=kind: all(player.asked == kind for player in players))
            for player, value in zip(players, values, strict=True):
                await player.answer(value)
        await party.finish(*players)
    assert (players[0].last("over")["scores"], players[0].last("over")["won"]) == (
        {"table": 1},
        False,
    )


async def test_only_one_player_needs_the_deck_and_bots_can_fill_the_table(sealed, tmp_path):
    deck = tmp_path / "ours.csv"
    deck.write_text(
        "Trait;Definition;Color\n" + "".join(f"Tidy {n};Is tidy.;green\n" for n in range(9))
    )
    async with sealed(3) as party:
        owner = await party.launch("Ada", "--deck", deck, "--turns", 1, "--variant", "reasons")
        guest = await party.launch("Bo", "--players", 3)
        await party.until(lambda: owner.last("lobby").get("players") == ["Ada", "Bo"])
        deck.unlink()
        await owner.send(do="bot")
        await party.until(lambda: len(owner.last("lobby")["ready"]) == 2)
        await owner.send(do="ready")
        report = await party.finish(owner, guest)
    assert report.dealer.deck_owner == "Ada"
    assert all(r["card"]["text"].startswith("Tidy") for r in guest.all("result"))


async def test_bots_follow_a_vote_to_send_a_spectator_away(sealed):
    async with sealed(2) as party:
        host = await party.launch("Ada", "--players", 3, holds={"pick"})
        await party.until(lambda: host.last("network").get("addresses"))
        for _ in range(2):
            await host.send(do="bot")
        await party.until(lambda: host.asked == "pick")
        watcher = await party.launch("TV", "--watch")
        await party.until(lambda: watcher.last("playing").get("role") == "watching")
        # A bot can let the spectator in before Ada's laptop has heard of it. After a card, it has.
        await party.until(lambda: host.asked == "pick")
        await host.answer()
        await party.until(lambda: host.all("result") and watcher.all("result"))
        await host.send(do="remove", player="TV")
        await party.until(lambda: watcher.last("trouble").get("kind") == "shut-out")
        assert not host.all("error")
