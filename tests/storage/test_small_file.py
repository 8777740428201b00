"""Every small file is locked and written whole, and what can't be read is never overwritten."""

import json
import threading

import pytest

from lanplay.cli import main
from lanplay.storage.home import Home
from lanplay.storage.memory import Memory
from lanplay.storage.seats import Companion, LastingSeats
from lanplay.storage.small_file import Layout, SmallFile
from lanplay.storage.typed_cards import TypedCard, TypedCards
from tests.session.window import opened as opened_window

GUEST, CARD = Companion("Bo", bytes(32)), TypedCard("Tea")


def use_settings(home):
    home.remember(name="Ada")
    return home.settings() == {"name": "Ada"}


def use_companions(home):
    seats = LastingSeats(home, None)
    seats.keep([GUEST])
    return seats.companions() == [GUEST]


def use_cards(home):
    cards = TypedCards(home.path, home.notify)
    cards.add(CARD)
    return cards.read() == [CARD]


def use_memory(home):
    memory = Memory(home.path, home.notify)
    memory.bests[bytes(32)] = 3
    memory.save()
    return Memory(home.path).bests == {bytes(32): 3}


USES = {
    "settings.json": use_settings,
    "companions.json": use_companions,
    "cards.json": use_cards,
    "memory.json": use_memory,
}


@pytest.mark.parametrize("name", USES)
def test_a_damaged_file_is_set_aside_each_time(home, name):
    damages = [b'{"format": 1,', b"", b"[]", b"\xff\xfe\xfd", b"[" * 50_000, b'{"format": "1"}']
    for damaged in damages:
        opened = Home()
        (home / name).write_bytes(damaged)
        assert USES[name](opened)
        (notice,) = opened.notices
        assert f"{name} is damaged" in notice and f"set aside as {name}.unreadable" in notice
    assert [path.read_bytes() for path in sorted(home.glob("*.unreadable*"))] == damages


@pytest.mark.parametrize("name", USES)
def test_a_newer_file_stays_as_it_is_and_this_version_works_beside_it(home, name):
    first, newer = Home(), b'{"format": 2, "precious": true}'
    (home / name).write_bytes(newer)
    assert USES[name](first) and USES[name](second := Home())
    assert (home / name).read_bytes() == newer
    assert (len(first.notices), second.notices) == (1, [])
    assert "from a newer lanplay" in first.notices[0]


@pytest.mark.parametrize("name", USES)
def test_entries_that_this_version_does_not_know_are_kept(home, name):
    opened = Home()
    (home / name).write_bytes('{"format": 1, "later": "é"}'.encode("utf-16"))
    USES[name](opened)
    assert (json.loads((home / name).read_bytes())["later"], opened.notices) == ("é", [])


async def test_a_file_that_is_damaged_during_the_evening_is_told_of(home, autojump_clock):
    names = ("companions.json", "table.json", "attendance.json", "memory.json")
    async with opened_window("--variant", "duo", "--cards", 2) as window:
        for name in names:
            (home / name).write_text("junk")
        await window.do("guest", "Bo")
        await window.do("ready")
        await window.finish()
        assert [name for name in names if f"set aside as {name}" not in window.told] == []


def test_a_folder_in_its_place_is_set_aside_too(home):
    (home / "cards.json").mkdir(parents=True)
    assert use_cards(opened := Home())
    assert "it is a folder" in opened.notices[0] and (home / "cards.json.unreadable").is_dir()


def test_one_damaged_card_costs_no_other(home):
    use_cards(opened := Home())
    file = home / "cards.json"
    edited = file.read_text().replace('"cards": [', '"cards": [{"text": 5},')
    file.write_text(edited)
    for _ in range(2):
        assert TypedCards(home, opened.notices.append).read() == [CARD]
    assert ((home / "cards.json.unreadable").read_text(), len(opened.notices)) == (edited, 1)


def test_what_could_not_be_read_back_is_not_written(home):
    file = SmallFile(home, Layout("small.json", most_bytes=50), pytest.fail)
    file.put(text="short")
    with pytest.raises(OSError, match="too large"):
        file.put(text="long" * 20)
    assert file.read() == {"text": "short"}


def test_two_who_type_at_once_lose_no_card(home):
    def type_cards(who):
        for number in range(15):
            TypedCards(home, pytest.fail).add(TypedCard(f"{who} {number}"))

    typists = [threading.Thread(target=type_cards, args=(who,)) for who in ("Ada", "Bo")]
    for typist in typists:
        typist.start()
    for typist in typists:
        typist.join()
    assert len(TypedCards(home, pytest.fail).read()) == 30


def test_deleting_all_cards_takes_a_damaged_file_and_its_copies(home, capsys):
    home.mkdir()
    for arguments in (["cards"], ["cards", "delete", "all"]):
        (home / "cards.json").write_text('{"format": 1, "cards": [{"text": "A secret"')
        assert main(arguments) == 0
    assert "set aside" in capsys.readouterr().err
    assert list(home.glob("cards*")) == []


def test_deleting_all_cards_names_a_newer_file_that_it_leaves(home, capsys):
    home.mkdir()
    (home / "cards.json").write_text('{"format": 2}')
    assert main(["cards", "delete", "all"]) == 0
    assert "newer lanplay" in capsys.readouterr().err and (home / "cards.json").exists()
