"""Today's program, on data folders that the released programs have really written."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from PIL import Image

from lanplay.games.base import results_in
from lanplay.record.audit import audit_file
from tests.players import LANPLAY
from tests.released import RELEASES, ROOT, SECOND, released_program, released_source

SHORT = "--cards", 3, "--target", 1
NOTICE = "`lanplay history` has it, as unfinished."


def run(*argv, home=""):
    environment = os.environ | {"LANPLAY_HOME": str(home)} if home else None
    return subprocess.run(argv, env=environment, capture_output=True, encoding="utf-8")


def history(player):
    listed = run(*LANPLAY, "history", "--json", home=player.home)
    return [json.loads(line) for line in listed.stdout.splitlines()]


def journals(player):
    return sorted(path.suffix for path in (player.home / "journals").iterdir())


def as_known_to(old, new):
    """Without the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_known_to(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_known_to, old, new))
    return new


def assert_audits_as_it_did(transcript, verdict, folder, commit):
    audits = [(*program, "audit") for program in (released_program(folder, commit), LANPLAY)]
    sources = released_source(folder, commit), ROOT
    verifiers = [(sys.executable, source / "protocol/verify.py") for source in sources]
    for commands in (audits, verifiers):
        then, now = (run(*command, "--json", transcript) for command in commands)
        old = json.loads(then.stdout)
        assert old["verdict"] == verdict
        assert (now.returncode, as_known_to(old, json.loads(now.stdout))) == (then.returncode, old)


async def until_card(party, number, *players):
    def is_asked(player):
        return len(player.all("result")) == number - 1 and player.asked == "pick"

    await party.until(lambda: all(map(is_asked, players)))


async def notices_at_launch(party, player):
    key = (player.home / "key").read_text()
    await player.relaunch()
    await party.until(lambda: player.last("lobby"))
    await player.kill()
    assert (player.home / "key").read_text() == key
    assert not player.all("playing") and not player.complaints
    return [notice["message"] for notice in player.all("notice")]


def own_cards(folder):
    """The flags that add two texts and a photo."""
    (folder / "jokes.txt").write_text("The canoe incident\nSecond breakfast\n")
    (folder / "trip").mkdir()
    Image.new("RGB", (300, 200), "red").save(folder / "trip/Sunburn.jpg")
    return "--add-deck", folder / "jokes.txt", "--add-deck", folder / "trip"


@pytest.mark.parametrize("commit", RELEASES)
async def test_a_game_under_way_goes_into_the_history_whichever_command_comes_first(
    sealed, releases, commit
):
    released = released_program(releases, commit)
    async with sealed(4) as party:
        players = await party.gather(4, *SHORT, program=released, stops_after=2)
        launches, lists, audits, hangs_up = players
        await until_card(party, 3, *players)
        assert (history(lists), journals(lists)) == ([], [".journal"])
        # So that nobody regroups on seeing another go.
        for player in players:
            player.process.send_signal(signal.SIGSTOP)
        for player in (launches, lists, audits):
            await player.kill()
        for number in (signal.SIGHUP, signal.SIGCONT):
            hangs_up.process.send_signal(number)
        await hangs_up.process.wait()
        hangs_up.take_complaints()
        (own,) = hangs_up.home.glob("transcripts/*.lanplay")
        before = own.read_bytes()

        for player in (launches, hangs_up):
            (notice,) = await notices_at_launch(party, player)
            assert notice.endswith(NOTICE)
        assert NOTICE in run(*LANPLAY, "history", home=lists.home).stderr
        audit = run(*LANPLAY, "audit", "--json", home=audits.home)
        assert len(json.loads(audit.stdout)["cards"]) == 2 and NOTICE in audit.stderr
        assert await notices_at_launch(party, launches) == []

    assert own.read_bytes() == before
    for player in players:
        (transcript,) = player.home.glob("transcripts/*.lanplay")
        report = audit_file(transcript)
        assert (report.verdict, len(results_in(report.dealer.log))) == ("unfinished", 2)
        assert report.summary()["scores"] == audit_file(own).summary()["scores"]
        assert journals(player) == [".shelved"]
    assert_audits_as_it_did(own, "unfinished", releases, commit)


async def test_the_journals_of_a_family_with_its_own_cards_become_one_game_once_it_can_be_saved(
    sealed, tmp_path, releases
):
    flags = "--guest", "Gus", "--players", 3, "--cards", 6, *own_cards(tmp_path)
    async with sealed(1) as party:
        released = released_program(releases, SECOND)
        ada = await party.launch("Ada", *flags, program=released, stops_after=5)
        await ada.send(do="bot")
        await until_card(party, 6, ada)
        await ada.kill()
        (ada.home / "transcripts").write_text("a file where the folder should be")
        (notice,) = await notices_at_launch(party, ada)
        assert "tries again" in notice and journals(ada) == [".journal"] * 3
        (ada.home / "transcripts").unlink()
        (notice,) = await notices_at_launch(party, ada)

    assert notice.endswith(NOTICE) and journals(ada) == [".shelved"] * 3
    (game,) = history(ada)
    assert (game["verdict"], game["added"]) == ("unfinished", {"Ada": 3})
    (transcript,) = ada.home.glob("transcripts/*.lanplay")
    dealer = audit_file(transcript).dealer
    assert len(results_in(dealer.log)) == 5
    assert [card.text for card in dealer.deck.cards if card.photo] == ["Sunburn"]


@pytest.mark.parametrize("commit", RELEASES)
async def test_a_finished_game_audits_as_it_did_and_is_made_again_from_its_journal(
    sealed, releases, commit
):
    async with sealed(3) as party:
        flags = "--game", "orangino", "--turns", 1
        players = await party.gather(3, *flags, program=released_program(releases, commit))
        await party.finish(*players)
        ada = players[0]
        (transcript,) = ada.home.glob("transcripts/*.lanplay")
        assert_audits_as_it_did(transcript, "fair", releases, commit)

        # As after a crash between the close and the writing of the transcript.
        whole = transcript.read_bytes()
        shutil.rmtree(transcript.parent)
        (journal,) = ada.home.glob("journals/*")
        journal.rename(journal.with_suffix(".journal"))
        (notice,) = await notices_at_launch(party, ada)
    assert "had ended" in notice
    assert [path.read_bytes() for path in ada.home.glob("transcripts/*.lanplay")] == [whole]


async def test_a_game_with_a_guest_added_cards_and_a_skip_audits_as_it_did(
    sealed, tmp_path, releases
):
    async with sealed(3) as party:
        flags = "--players", 4, *SHORT
        habits = {"program": released_program(releases, SECOND), "stops_after": 1}
        ada = await party.launch("Ada", "--guest", "Gus", *own_cards(tmp_path), *flags, **habits)
        bo = await party.launch("Bo", *flags, **habits)
        cy = await party.launch("Cy", *flags, **habits)
        await until_card(party, 2, ada, bo, cy)
        await party.until(lambda: [ask["kind"] for ask in ada.all("ask")].count("pick") == 4)
        await cy.kill()
        owners_ask = [ask for ask in ada.all("ask") if ask["kind"] == "pick"][2]
        await ada.send(do="answer", id=owners_ask["id"], value="Bo")
        for player in (ada, bo):
            await player.answer()
            await player.send(do="skip", player="Cy")
        report = await party.finish(ada, bo)
    assert report.dealer.added == {"Ada": 3}
    assert "Cy" not in bo.all("result")[-1]["picks"]
    assert_audits_as_it_did(ada.last("over")["transcript"], "fair", releases, SECOND)
