"""Real laptops that add cards of their own."""

import json
import subprocess
import sys

from PIL import Image

from lanplay.cli import main
from lanplay.games.base import results_in
from tests.record.vectors import ROOT


async def test_cards_added_in_three_ways_all_come_up_and_each_transcript_stands_alone(
    sealed, tmp_path
):
    (tmp_path / "jokes.txt").write_text("The canoe incident\nSecond breakfast\n")
    (photos := tmp_path / "trip").mkdir()
    Image.new("RGB", (300, 200), "red").save(photos / "Sunburn.jpg")
    async with sealed(3) as party:
        ada = await party.launch("Ada", "--add-deck", tmp_path / "jokes.txt", "--cards", 6)
        bo, cy = await party.launch("Bo"), await party.launch("Cy")
        await party.until(lambda: bo.last("lobby") and cy.last("lobby"))
        await bo.send(do="card", value="Lost the car keys")
        await cy.send(do="add-deck", value=str(photos))
        players, added = (ada, bo, cy), {"Ada": 2, "Bo": 1, "Cy": 1}
        await party.until(lambda: all(p.last("lobby").get("added") == added for p in players))
        await party.until(lambda: all(p.last("lobby")["settings"]["cards"] == 6 for p in players))
        assert "car keys" not in str([player.events for player in players])
        for player in players:
            await player.send(do="ready")
        report = await party.finish(*players)

    cards = {result.card.text: result.card for result in results_in(report.dealer.log)}
    assert cards.keys() > {"The canoe incident", "Second breakfast", "Lost the car keys", "Sunburn"}
    assert cards["Sunburn"].photo.rgb[0] > 250
    for player in players:
        verify = [sys.executable, ROOT / "protocol/verify.py", player.last("over")["transcript"]]
        assert json.loads(subprocess.check_output([*verify, "--json"]))["verdict"] == "fair"
    assert "Lost the car keys" in (bo.home / "cards.json").read_text()


async def test_typed_cards_are_kept_listed_added_again_and_deleted(sealed, monkeypatch, capsys):
    trait = {"trait": "Snacky", "definition": "Always has crisps.", "colour": "yellow"}
    async with sealed(1) as party:
        ada = await party.launch("Ada")
        await party.until(lambda: ada.last("lobby"))
        await ada.send(do="card", value="Lost the car keys")
        await ada.send(do="set", value={"game": "orangino"})
        await party.until(lambda: ada.last("lobby")["settings"]["game"] == "orangino")
        await ada.send(do="card", value=trait)
        await party.until(lambda: len(ada.all("notice")) == 2)
        await ada.kill()
        await ada.relaunch("--add-deck", "mine")
        await party.until(lambda: ada.last("lobby").get("added") == {"Ada": 1})

    def cards(*words):
        code = main(["cards", *words])
        return code, "".join(capsys.readouterr())

    monkeypatch.setenv("LANPLAY_HOME", str(ada.home))
    assert "   1  Lost the car keys\n   2  Snacky (yellow): Always has crisps.\n" in cards()[1]
    assert cards("delete", "3")[0] == 2
    assert cards("delete", "1")[0] == 0
    assert [json.loads(line)["text"] for line in cards("--json")[1].splitlines()] == ["Snacky"]
    assert cards("delete", "all")[0] == 0
    assert "No cards yet" in cards()[1]
