"""The largest deck of photos, between real processes."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

from PIL import Image

from lanplay.games.base import Result
from lanplay.record.audit import audit_file
from tests.record.vectors import ROOT


async def test_one_players_photos_reach_every_transcript(sealed, tmp_path):
    (folder := tmp_path / "trip").mkdir()
    photos = {str(number): Random(number).randbytes(80 * 80 * 3) for number in range(200)}
    for name, rgb in photos.items():
        Image.frombytes("RGB", (80, 80), rgb).save(folder / f"{name}.png")
    async with sealed(3) as party:
        players = [await party.launch("P0", "--players", 3, "--deck", folder)]
        await party.until(lambda: players[0].last("lobby"))
        players += [await party.launch(f"P{number}", "--players", 3) for number in (1, 2)]
        await party.finish(*players)

    for player in players:
        transcript = player.last("over")["transcript"]
        report = audit_file(Path(transcript))
        cards = [entry.card for entry in report.dealer.log if isinstance(entry, Result)]
        assert len(cards) == 15
        assert all(card.photo.rgb == photos[card.text] for card in cards)
        verified = subprocess.check_output(
            [sys.executable, ROOT / "protocol/verify.py", transcript, "--json"]
        )
        assert report.verdict == json.loads(verified)["verdict"] == "fair"
