"""`lanplay history`, on a game that was really played."""

import json
import os
import re
from functools import cache
from html.parser import HTMLParser
from random import Random

import pytest

from lanplay.cli import main
from lanplay.session.bot import Bot
from lanplay.session.commands import ChangeSettings, Ready
from lanplay.storage.archive import Archive
from lanplay.ui.export import as_html
from lanplay.ui.plain.narrator import Narrator
from tests.record.vectors import stored
from tests.session.table import Table
from tools.emulator import Party

LAST_YEAR_S = 1_700_000_000
NAMES = ("<script>alert(1)</script>", '"><img src=x> &amp;', "Cleo")


@cache
def played():
    """So many cards that some are pictures, whichever are drawn."""
    party, bot = Party(Narrator(str), NAMES), Bot(Random(1), b"")
    party.post(ChangeSettings({"cards": 12}))
    party.go_on(movers=())
    party.post(Ready(True))
    for _ in range(200):
        view = party.go_on()
        if view.ending:
            return view.ending, *party.own.transcripts.popitem()
        for command in bot.react(view):
            party.post(command)
    raise AssertionError("the game never ended")


@pytest.fixture
def ending(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ending, game, transcript = played()
    (home / "transcripts").mkdir(parents=True)
    path = Archive(home).save(game, transcript, {})
    os.remove(path.replace(".lanplay", ".json"))
    return ending


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += (value for name, value in attributes if name in ("src", "href"))
        self.ids += (value for name, value in attributes if name == "id")

    def handle_data(self, data):
        self.text += data


def test_with_no_games(capsys):
    assert main(["history"]) == 0 and "No games yet" in capsys.readouterr().out
    assert main(["history", "show"]) == 2 and "no such game" in capsys.readouterr().err


def test_list_and_show(ending, capsys):
    assert main(["history"]) == 0
    listing = capsys.readouterr().out
    assert "One of Us" in listing and "fair" in listing and "Cleo" in listing
    assert main(["history", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["fingerprint"] == ending.fingerprint
    assert main(["history", "show", "1"]) == 0 and ending.fingerprint in capsys.readouterr().out


def test_export_is_one_offline_page_in_which_text_stays_text(ending, tmp_path, capsys):
    assert main(["history", "export", "1", "night.html"]) == 0
    page = Page((tmp_path / "night.html").read_text(encoding="utf-8"))
    assert all(name in page.text for name in NAMES) and ending.fingerprint in page.text
    assert "svg" in page.tags and not page.tags & {"script", "img", "link"}
    assert page.links and all(link[0] == "#" and link[1:] in page.ids for link in page.links)
    assert main(["history", "export", "1", "night.html"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert main(["history", "export", "1", "no/such/folder.html"]) == 2


def test_a_damaged_file_is_listed_and_can_be_deleted(ending, home, capsys):
    (home / "transcripts" / "junk-1.lanplay").write_bytes(b"junk")
    os.utime(home / "transcripts" / "junk-1.lanplay", (LAST_YEAR_S, LAST_YEAR_S))
    assert main(["history"]) == 0 and "A damaged file" in capsys.readouterr().out
    assert main(["history", "delete"]) == 2
    assert main(["history", "delete", "2"]) == 0
    assert len(Archive(home).games()) == 1 and not list(home.rglob("junk*"))
    assert main(["history", "delete", "all"]) == 0
    assert list((home / "transcripts").iterdir()) == []


def test_a_right_to_left_name_reorders_no_sentence_of_the_export():
    table = Table()
    names = ("דנה", "דנה <b>", "Cy")
    nodes = [table.launch(name, players=3, requested={"cards": 1}) for name in names]
    table.until(lambda: all(node.view.play and node.view.play.card for node in nodes))
    table.answer(*nodes, value="דנה")
    page = as_html(table.finish(*nodes))
    assert ">דנה &lt;b&gt;</bdi>" in page and "<b>" not in page
    assert "דנה" not in re.sub("<bdi[^>]*>[^<]*</bdi>", "", page)


def test_a_game_that_was_summed_up_before_there_were_caveats_gets_them(home, capsys):
    (home / "transcripts").mkdir(parents=True)
    Archive(home).save(b"game", stored("a dropped pick"), {"verdict": "fair", "scores": {}})
    assert main(["history"]) == 0
    assert "Caveats: A sealed pick of Di was dropped" in capsys.readouterr().out
