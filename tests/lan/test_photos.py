"""The largest deck of photos, between real processes."""

import json
import subprocess
import sys
from random import Random

from PIL import Image

from lanplay.decks.readers.shrinking import shrink
from lanplay.games.base import Result
from lanplay.record.audit import audit_file
from tests.players import different_transcripts
from tests.record.vectors import ROOT


async def test_one_players_photos_reach_every_transcript(sealed, tmp_path):
    (folder := tmp_path / "trip").mkdir()
    # Grey noise comes to nearly the most bytes that a photo may take.
    photos = {f"Day {number}": folder / f"Day {number}.bmp" for number in range(200)}
    for name, path in photos.items():
        Image.frombytes("L", (320, 320), Random(name).randbytes(320 * 320)).save(path)
    async with sealed(3) as party:
        players = [await party.launch("P0", "--players", 3, "--deck", folder)]
        await party.until(lambda: players[0].last("lobby"))
        players += [await party.launch(f"P{number}", "--players", 3) for number in (1, 2)]
        await party.finish(*players)

    for transcript in different_transcripts(players):
        report = audit_file(transcript)
        cards = [entry.card for entry in report.dealer.log if isinstance(entry, Result)]
        assert len(cards) == 15
        assert all(card.photo == shrink(photos[card.text].read_bytes()) for card in cards)
        assert all(len(card.photo.pixels) > 70_000 for card in cards)
        verified = subprocess.check_output(
            [sys.executable, ROOT / "protocol/verify.py", transcript, "--json"]
        )
        assert report.verdict == json.loads(verified)["verdict"] == "fair"
