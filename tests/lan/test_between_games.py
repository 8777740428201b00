"""Real processes and data folders, between one game and the next."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from lanplay.record.audit import audit_file
from tests.players import LANPLAY

SHORT = "--cards", 3, "--target", 1


def lanplay_after(code):
    return sys.executable, "-c", f"{code}\nfrom lanplay.cli import main\nraise SystemExit(main())"


# As between a Mac and a Windows laptop, neither of which can limit its segments.
FULL_SIZE_PACKETS = lanplay_after("import lanplay.net.limits as l; l.MAX_SEGMENT_BYTES = 1460")


def files_of(player, folder):
    return {path.name: path.read_bytes() for path in (player.home / folder).iterdir()}


def key_of(player):
    return (player.home / "key").read_text()


def verdicts(player):
    return [audit_file(path).verdict for path in player.home.glob("transcripts/*.lanplay")]


def said(player, event="notice"):
    return " ".join(each["message"] for each in player.all(event))


async def at_second_card(party, laptops, **habits):
    players = await party.gather(laptops, *SHORT, stops_after=1, **habits)
    await party.until(lambda: all(p.all("result") and p.asked == "pick" for p in players))
    return players


async def finish_without(party, absent, rest):
    for player in rest:
        await player.answer()
        await player.send(do="skip", player=absent)
    return await party.finish(*rest)


async def seated_together(party, *players):
    names = sorted(player.name for player in players)
    await party.until(lambda: all(p.last("lobby").get("players") == names for p in players))


@pytest.mark.parametrize("order", ["the killed one first", "the others first"])
async def test_a_missed_ending_is_given_and_the_others_keep_their_keys_and_games(sealed, order):
    async with sealed(4) as party:
        *rest, di = await at_second_card(party, 4)
        await di.kill()
        report = await finish_without(party, "P4", rest)
        before = [(key_of(player), files_of(player, "transcripts")) for player in rest]
        # As eight later games would.
        shutil.rmtree(rest[0].home / "journals")
        if order == "the killed one first":
            await di.relaunch()
            await party.until(lambda: di.last("trouble"))
        for player in rest:
            await player.relaunch("--game", "orangino")
        await seated_together(party, *rest)
        if order != "the killed one first":
            await di.relaunch()
        await party.until(lambda: di.last("over"))
        assert di.last("over")["fingerprint"] == report.fingerprint
        assert verdicts(di) == ["fair"]
        assert [(key_of(player), files_of(player, "transcripts")) for player in rest] == before
        assert not any(player.all("over") or player.all("playing") for player in rest)


async def test_if_nobody_holds_the_ending_the_tables_are_offered(sealed):
    async with sealed(4) as party:
        *gone, di = await at_second_card(party, 3)
        for player in (di, *gone):
            await player.kill()
        await di.relaunch()
        stranger = await party.launch("Ed")
        await party.until(lambda: "join" in di.last("trouble").get("offers", ()))
        assert not stranger.last("tables").get("asked")
        await di.send(do="join", value=di.last("tables")["tables"][0]["id"])
        await seated_together(party, di, stranger)
        assert (di.all("over"), verdicts(di)) == ([], ["unfinished"])


async def test_a_bot_that_shares_a_data_folder_cannot_shorten_its_transcript(sealed):
    async with sealed(3) as party:
        people = [await party.launch(f"P{n}", "--players", 4, *SHORT, stops_after=1) for n in "123"]
        bot = await party.launch("Bot", laptop=1, program=(*LANPLAY, "bot"), home=people[0].home)
        await party.until(lambda: all(p.all("result") and p.asked == "pick" for p in people))
        bot.process.send_signal(signal.SIGSTOP)
        await finish_without(party, "Bot", people)
        whole = Path(people[0].last("over")["transcript"])
        before = whole.read_bytes()
        party.lan.unplug(1)
        for number in (signal.SIGINT, signal.SIGCONT):
            bot.process.send_signal(number)
        await party.until(lambda: bot.process.returncode is not None)
    assert whole.read_bytes() == before


async def test_a_key_that_a_full_disk_refused_is_saved_once_there_is_room(sealed):
    refusing = lanplay_after(
        "import os, pathlib; home = pathlib.Path(os.environ['LANPLAY_HOME']); sync = os.fdatasync\n"
        "def full(descriptor):\n"
        "    if not home.with_suffix('.freed').exists(): raise OSError(28, os.strerror(28))\n"
        "    sync(descriptor)\n"
        "os.fdatasync = full"
    )
    async with sealed(3) as party:
        ada = await party.launch("P1", "--players", 3, *SHORT, program=refusing, stops_after=1)
        await party.until(lambda: "gives up your seat" in str(ada.last("network").get("problems")))
        ada.home.with_suffix(".freed").touch()
        await party.until(lambda: ada.last("network")["problems"] == [])
        others = [
            await party.launch(n, "--players", 3, *SHORT, stops_after=1) for n in ("P2", "P3")
        ]
        await party.until(lambda: ada.all("result"))
        ada.process.send_signal(signal.SIGHUP)
        await ada.process.wait()
        assert ada.take_complaints().startswith("Your seat is kept.")
        await ada.relaunch()
        report = await party.finish(ada, *others)
    assert report.summary()["players"] == ["P1", "P2", "P3"]


async def test_a_folder_that_cannot_be_written_promises_no_seat(sealed, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "blocked").write_text("a file where the folder should be")
    async with sealed(3) as party:
        ada = await party.launch(
            "P1", "--players", 3, *SHORT, home=tmp_path / "blocked", stops_after=1
        )
        await party.until(lambda: "gives up your seat" in str(ada.last("network").get("problems")))
        others = [
            await party.launch(n, "--players", 3, *SHORT, stops_after=1) for n in ("P2", "P3")
        ]
        await party.until(lambda: ada.all("result"))
        ada.process.send_signal(signal.SIGHUP)
        await ada.process.wait()
        last_words = ada.take_complaints()
        assert last_words.startswith("Your seat is kept only in ")
        ada.home = Path(last_words.removeprefix("Your seat is kept only in ").partition(". To")[0])
        await ada.relaunch()
        report = await party.finish(ada, *others)
    assert report.summary()["players"] == ["P1", "P2", "P3"]


async def copy_of(party, original, *flags, **options):
    await party.until(lambda: original.last("network").get("addresses"))
    shutil.copytree(original.home, home := party.folder / "copy")
    return await party.launch("Twin", *flags, home=home, **options)


@pytest.mark.parametrize("multicast", [True, False])
async def test_of_two_copies_of_a_data_folder_one_takes_a_new_key_and_both_play(sealed, multicast):
    async with sealed(3) as party:
        flags = "--players", 3, *SHORT
        if not multicast:
            party.lan.block_multicast()
            flags += "--join", party.lan.address(1)
        bo = await party.launch("Bo", "--players", 3, *SHORT)
        ada = await party.launch("Ada", *flags)
        twin = await copy_of(party, ada, *flags)
        key = key_of(ada)
        await party.finish(bo, ada, twin)
    assert [key_of(ada), key_of(twin)].count(key) == 1
    assert "has taken a new key" in said(twin if key_of(ada) == key else ada)
    assert all("copy of your data folder" in said(player) for player in (ada, twin))


async def test_the_copy_that_is_in_a_game_keeps_its_key(sealed):
    async with sealed(4) as party:
        ada, *others = await at_second_card(party, 3)
        key = key_of(ada)
        shutil.copytree(ada.home, home := party.folder / "copy", ignore=lambda *_: ["journals"])
        twin = await party.launch("Twin", "--table", "elsewhere", home=home)
        await party.until(lambda: "has taken a new key" in said(twin))
        await party.finish(ada, *others)
    assert key_of(ada) == key != key_of(twin)


async def test_the_doctor_names_a_copy(sealed):
    async with sealed(2) as party:
        ada = await party.launch("Ada", laptop=2)
        await party.until(lambda: ada.last("network").get("addresses") and ada.last("lobby"))
        shutil.copytree(ada.home, home := party.folder / "copy")
        assert "10.77.0.2 has this laptop's key" in doctor(party, 1, home)


def doctor(party, laptop, home, program=LANPLAY):
    argv = party.lan.command(laptop, [*program, "doctor", "--json"])
    environment = party.lan.environment() | {"LANPLAY_HOME": str(home)}
    report = json.loads(subprocess.run(argv, env=environment, capture_output=True).stdout)
    return " ".join(f["text"] for f in report["findings"] if f["level"] == "problem")


@pytest.fixture
def big_deck(tmp_path):
    chance = Random(1)
    lines = (f"Card {chance.randbytes(140).hex()}" for _ in range(2000))
    (path := tmp_path / "big.txt").write_text("\n".join(lines))
    return path


@pytest.fixture
def long_game(tmp_path):
    """The flags of a game for two, for which 300 KB of a deck must travel."""
    chance = Random(1)
    rows = (f"Trait {n},It is {chance.randbytes(140).hex()},red\n" for n in range(1000))
    (path := tmp_path / "traits.csv").write_text("trait,definition,colour\n" + "".join(rows))
    return "--deck", path, "--variant", "duo", "--players", 2, "--cards", 400


async def test_a_deck_arrives_over_a_slow_link_and_shows_its_progress(sealed, long_game):
    async with sealed(2) as party:
        party.lan.slow_down(2, kbit_per_s=400)
        await party.launch("Ada", *long_game, holds={"rate-both"})
        bo = await party.launch("Bo", "--players", 2)
        await party.until(lambda: bo.last("playing"))
    steps = [
        int(a["message"].split("%")[0].split()[-1]) for a in bo.all("advice") if "%" in a["message"]
    ]
    assert len(steps) >= 3 and steps == sorted(steps)


async def test_a_deck_and_a_game_get_through_where_full_size_packets_vanish(sealed, big_deck):
    async with sealed(3) as party:
        party.lan.lose_large_packets(3)
        flags = "--players", 3, *SHORT
        ada = await party.launch("Ada", "--deck", big_deck, *flags, program=FULL_SIZE_PACKETS)
        await party.until(lambda: ada.last("lobby"))
        others = [await party.launch(name, *flags) for name in ("Bo", "Cy")]
        report = await party.finish(ada, *others)
    assert report.dealer.deck_owner == "Ada"


async def test_where_they_cannot_the_lobby_and_the_doctor_say_so(sealed, long_game):
    async with sealed(2) as party:
        party.lan.lose_large_packets(2)
        await party.launch("Ada", *long_game, program=FULL_SIZE_PACKETS)
        bo = await party.launch("Bo", "--players", 2, program=FULL_SIZE_PACKETS)
        await party.until(lambda: "losing large packets" in said(bo, "advice"))
        assert "large packets to it are being lost" in doctor(party, 2, bo.home, FULL_SIZE_PACKETS)
