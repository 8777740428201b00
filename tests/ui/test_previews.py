"""A file is added in a real session, and each face shows how it was read and changes that."""

import pytest

from lanplay.session.commands import AddFile, ChangeSettings, ReplaceDeck, TakeBack, TypeCard
from lanplay.ui.json.commands import read_command
from tests.ui.three_faces import lobby

IDEAS = "Nr,Idea,By\n1,Lost keys,Ada\n2,A late night bus,Bo\n3,Flat cola,Ada\n"
TRAITS = "Word,Meaning\nCalm,Sleeps through a fire drill.\nFrugal,Irons old wrapping paper.\n"


@pytest.fixture
def file(tmp_path):
    def file(content, name="ours.csv"):
        (tmp_path / name).write_text(content)
        return str(tmp_path / name)

    return file


async def test_the_screen_shows_a_dropped_file_and_one_key_changes_its_column(file):
    async with lobby() as ada:
        ada.screen.paste(file(IDEAS))
        ada.screen.key("enter")
        await ada.shows("ours: 3 cards for One of Us.")
        await ada.has_added(3)
        for text in ("· A late night bus", '4  The cards are in the column "Idea".', "Ignored"):
            assert text in ada.page()
        ada.screen.key("4")
        await ada.shows('4  The cards are in the column "By".')
        await ada.has_added(2)
        ada.screen.key("enter")
        assert "How to play" in ada.page()
        ada.screen.key("e")
        ada.screen.key("h")
        assert "· Bo" in ada.page()


async def test_several_files_are_shown_in_turn_until_their_cards_are_taken_back(file):
    async with lobby() as ada:
        for count, name in enumerate(("Tea", "Jam"), start=1):
            ada.post(AddFile(file(name, f"{name}.txt")))
            await ada.has_added(count)
        assert "· Tea" in ada.page() and "Further files: 1" in ada.page()
        ada.screen.key("enter")
        assert "· Jam" in ada.page()
        ada.post(TakeBack())
        await ada.shows("How to play")


async def test_plain_mode_reads_a_file_out_and_takes_the_command_that_it_offers(file):
    async with lobby() as ada:
        ada.plain.type(f"add {file(IDEAS)}", ada.post)
        await ada.has_added(3)
        said = "\n".join(ada.said)
        assert "It begins:\n  Lost keys\n" in said
        assert '"Nr Idea By" is the header. Otherwise: change 2' in said
        ada.plain.type("change 2", ada.post)
        await ada.has_added(4)
        ada.plain.type("change 9", ada.post)
        assert "a number that is offered" in ada.said[-1]


async def test_a_script_gets_a_preview_and_the_notices_that_it_always_got(file):
    async with lobby() as ada:
        path = file(IDEAS)
        ada.post(read_command({"do": "add-deck", "value": path, "choices": {"column": 3}}))
        await ada.has_added(2)
        (preview,) = ada.all("preview")
        assert [card["text"] for card in preview["cards"]] == ["Ada", "Bo"]
        assert {"name": "column", "value": 3, "options": [2, 3]} in preview["choices"]
        assert [notice["message"] for notice in ada.all("notice")] == preview["notes"]

        ada.post(read_command({"do": "read-again", "id": preview["id"], "value": {"column": 9}}))
        await ada.until(lambda: ada.refusals)
        assert ada.view.lobby.added == {"Ada": 2}
        ada.post(read_command({"do": "read-again", "id": preview["id"], "value": {"column": 2}}))
        await ada.has_added(3)
        assert [each["id"] for each in ada.all("preview")] == [preview["id"]] * 2


async def test_a_card_that_came_in_another_way_too_stays_when_a_file_is_read_again(file):
    async with lobby() as ada:
        ada.post(TypeCard("Lost keys"))
        ada.post(AddFile(file(IDEAS)))
        await ada.has_added(3)
        ada.post(AddFile(file("Flat cola\nTea", "more.txt")))
        await ada.has_added(4)
        ada.screen.key("4")
        # Ada, Bo, the typed card, and the second file's two.
        await ada.has_added(5)


async def test_a_deck_that_is_read_as_texts_after_all_changes_the_game_back(file):
    async with lobby() as ada:
        ada.post(ReplaceDeck(file(TRAITS)))
        await ada.shows("3  These are traits, not texts.")
        assert ada.view.lobby.takes_traits
        ada.screen.key("3")
        await ada.shows("· Sleeps through a fire drill.")
        assert not ada.view.lobby.takes_traits
        assert len(ada.view.lobby.deck.cards) == 2


async def test_the_other_games_cards_are_named_and_that_game_is_offered(file):
    waiting = "2 cards of yours are for Orangino, so they stay out of this game."
    async with lobby() as ada:
        ada.post(AddFile(file(TRAITS)))
        await ada.shows(waiting)
        assert f"{waiting} To play that, type: game orangino" in "\n".join(ada.said)
        assert ada.all("other-game")[0]["fix"] == {"game": "orangino"}
        ada.screen.key("g")
        await ada.has_added(2)
        assert waiting not in ada.page()

        # It is said too when the game is changed under the cards.
        ada.screen.key("enter")
        ada.post(ChangeSettings({"game": "one-of-us"}))
        await ada.shows("2 cards of yours are for Orangino")
        ada.screen.key("e")
        ada.screen.key("g")
        await ada.has_added(2)
