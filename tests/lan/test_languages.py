"""One table, with a language for each laptop."""

import contextlib
import re
import subprocess

import pytest

from lanplay.decks.translated import translated
from lanplay.games.base import results_in
from lanplay.record.audit import audit_file
from tests.i18n.pseudo import speaking
from tests.lan.tmux import GLANCE_S, open_window
from tests.players import LANPLAY

CODES = ("en", "de", "es", "fr", "sv")
# A card's text may be wrapped after this.
START = 10


@pytest.mark.parametrize(
    "flags", ["--cards 3 --target 1 --kinds pictures", "--game orangino --turns 1"]
)
async def test_five_laptops_in_five_languages_play_one_game(sealed, tmp_path, flags):
    screens = dict.fromkeys(CODES, "")

    def transcripts():
        return list(tmp_path.glob("*/transcripts/*.lanplay"))

    def play():
        for code, window in windows.items():
            screens[code] += window.text
            # Only during the game: in a lobby, Enter turns being ready on and off.
            has_been_asked = re.search(r"^ 1-\d ", screens[code], re.MULTILINE)
            if has_been_asked and not any((tmp_path / code).glob("transcripts/*.lanplay")):
                window.press("1", "Enter")
        return len(transcripts()) >= len(CODES)

    async with sealed(len(CODES)) as party:
        with contextlib.ExitStack() as stack:
            windows = {
                code: stack.enter_context(
                    open_window(
                        party,
                        laptop,
                        *("--lang", code, "--name", f"P{laptop}", "--players", "5", "--no-motion"),
                        *flags.split(),
                        LANPLAY_HOME=str(tmp_path / code),
                    )
                )
                for laptop, code in enumerate(CODES, start=1)
            }
            await party.until(play, pause_s=GLANCE_S)

    firsts = [min((tmp_path / code).glob("transcripts/*.lanplay")) for code in CODES]
    assert len({path.read_bytes() for path in firsts}) == 1
    report = audit_file(firsts[0])
    assert report.verdict == "fair"
    for code in CODES:
        with speaking(code):
            texts = [translated(result.card).text for result in results_in(report.dealer.log)]
        assert any(text[:START] in screens[code] for text in texts)
        audit = [*LANPLAY, "audit", "--lang", code, firsts[0]]
        story = subprocess.check_output(audit, encoding="utf-8")
        assert all(text[:START] in story for text in (*texts, report.fingerprint))
