"""A guest's evening with a package: the host who hands it over, and what the guest then tries."""

import contextlib
import json
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image
from pillow_heif import register_heif_opener

from tools.benchmark.lan import Host
from tools.bots import GAME_S, environment
from tools.packages import PackageError

LANPLAY = (sys.executable, "-m", "lanplay")
_PHOTOS = ("beach.jpg", "cake.png", "dog.heic", "party.webp", "snow.avif")
_CARDS = ("Sings in the lift", "Reads the last page first", "Names every plant")

# Runs the guest's lanplay with these arguments, and gives the lines that it printed.
Run = Callable[[Sequence[str]], list[str]]


@contextlib.contextmanager
def started(argv: list[str], variables: dict[str, str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(
        argv, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def sharing(host: Host, share: Sequence[object], data_folder: Path) -> Iterator[str]:
    """Runs that `lanplay share` command, and gives the address that it shows."""
    with started(host.command([*share, "--json"]), environment(data_folder)) as process:
        assert process.stdout
        first = process.stdout.readline()
        if not first or not json.loads(first).get("url"):
            raise PackageError(f"Nothing is being shared: {first}")
        yield json.loads(first)["url"]


def fetch(host: Host, url: str, path: Path) -> None:
    curl = ["curl", "--silent", "--show-error", "--fail", "--noproxy", "*", "--output", path, url]
    if subprocess.call(host.command(curl), timeout=GAME_S):
        raise PackageError(f"{url} can't be fetched.")


def try_own_files(run: Run, folder: Path, as_seen: Callable[[Path], str] = str) -> None:
    """Has each decoder loaded, to show that none needs a file that the package leaves out."""
    folder.mkdir()
    workbook = as_seen(folder / "new.xlsx")
    run(["deck", "new", workbook])
    decks = {
        workbook: None,
        as_seen(_write_photos(folder / "photos")): len(_PHOTOS),
        as_seen(_write_ods(folder / "cards.ods")): len(_CARDS),
        as_seen(_write_legacy_text(folder / "cards.txt")): len(_CARDS),
    }
    for deck, expected in decks.items():
        [printed] = run(["deck", "check", "--json", deck])
        found = len(json.loads(printed)["cards"])
        is_miscounted = expected is not None and found != expected
        if not found or is_miscounted:
            raise PackageError(f"The package misread {deck}: {printed}")


def _write_photos(folder: Path) -> Path:
    register_heif_opener()
    folder.mkdir()
    for number, name in enumerate(_PHOTOS):
        Image.new("RGB", (96, 64), (50 * number, 120, 200)).save(folder / name)
    return folder


def _write_ods(path: Path) -> Path:
    kinds = ("office", "table", "text")
    spaces = [f'xmlns:{kind}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"' for kind in kinds]
    rows = [
        '<table:table-row><table:table-cell office:value-type="string">'
        f"<text:p>{card}</text:p></table:table-cell></table:table-row>"
        for card in _CARDS
    ]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="Cards">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def _write_legacy_text(path: Path) -> Path:
    path.write_text("".join(f"{card} at the café\n" for card in _CARDS), encoding="cp1252")
    return path
