"""Runs the programs that fetch things, and words their failures."""

import subprocess

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.text import harmless

# One run fetches up to 45 MB, so this allows for a quarter of a megabit a second.
_TIMEOUT_S = 1500


def fetch_with(command: list[str]) -> None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise download_failed(tr("it took too long")) from None
    if done.returncode:
        raise download_failed(last_line(done.stdout))


def download_failed(why: str) -> LanplayError:
    return LanplayError(
        tr(
            "A download failed ({why}). Making packages needs the internet the first time:"
            " check the connection, and try again.",
            why=why,
        )
    )


def last_line(output: str) -> str:
    _, _, last = output.strip().rpartition("\n")
    return harmless(last)
