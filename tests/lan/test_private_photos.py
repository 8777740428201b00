"""Whose network port a family's photos reach, and whose disk keeps them."""

import sys
from pathlib import Path
from random import Random

from PIL import Image

from lanplay.decks.readers.shrinking import shrink
from lanplay.games.base import results_in

PHOTOS = 12
SNOOPING = sys.executable, Path(__file__).with_name("snooping.py")


def stored_by(player):
    return b"".join(path.read_bytes() for path in player.home.rglob("*") if path.is_file())


async def test_a_stranger_gets_no_photo_and_only_the_drawn_ones_outlast_their_owner(
    sealed, tmp_path
):
    (folder := tmp_path / "album").mkdir()
    for number in range(PHOTOS):
        noise = Image.frombytes("L", (320, 320), Random(number).randbytes(320 * 320))
        noise.save(folder / f"IMG_{number:04}.bmp")
    photos = {shrink(path.read_bytes()).pixels for path in folder.iterdir()}
    async with sealed(5) as party:
        ada = await party.launch("Ada", "--deck", folder, "--cards", 2, holds={"pick"})
        await party.until(lambda: ada.last("lobby"))
        friends = [await party.launch(name, holds={"pick"}) for name in ("Bo", "Cy", "Di")]
        mal = await party.launch("Mal", program=SNOOPING, starts_cold=True)
        table = ada, *friends
        await party.until(lambda: all(len(p.last("lobby").get("players", ())) == 5 for p in table))
        await party.until(lambda: all(p.last("lobby")["pool"] == PHOTOS for p in (*table, mal)))
        for player in table:
            await player.send(do="ready")
        await party.until(lambda: all(len(p.last("lobby")["ready"]) == 4 for p in table))
        for player in friends:
            await player.send(do="start")
        await party.until(lambda: all(player.asked == "pick" for player in table))

        assert all(pixels in stored_by(friends[0]) for pixels in photos)
        await ada.kill()
        for player in friends:
            await player.send(do="skip", player="Ada")
        report = await party.finish(*friends)

    drawn = {result.card.photo.pixels for result in results_in(report.dealer.log)}
    assert len(drawn) == 2
    for player in friends:
        assert {pixels for pixels in photos if pixels in stored_by(player)} == drawn
    overheard = (mal.home / "overheard").read_bytes()
    assert b"Ada" in overheard and not any(pixels[:32] in overheard for pixels in photos)
