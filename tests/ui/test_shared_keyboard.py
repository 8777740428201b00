"""Several people at one keyboard, in both terminal faces."""

import re

import pyte
import pytest

from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.games.base import Result
from lanplay.session.commands import Answer
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.screen.handover import HANDOVER_S
from lanplay.ui.screen.lettering import letters
from lanplay.ui.screen.palette import resolve
from tests.session.room import Room
from tools.emulator import open_terminal

# In the place of a key: nobody presses any until the handover is over.
PASS = "pass the keyboard"
VARIANTS = [(name, variant) for name, game in GAMES.items() for variant in game.variants]


def family(folder, game="one-of-us", variant="classic", opponent=False, target=1):
    """With an opponent who never picks, so that nothing is revealed."""
    room = Room(folder)
    requested = {"game": game, "variant": variant, "cards": 2, "target": target, "turns": 1}
    guests = ("Bo",) if variant == "duo" else ("Bo", "Cy")
    ada = room.launch("Ada", guests=guests, requested=requested)
    if opponent:
        room.launch("Di").do("ready")
    ada.do("ready")
    room.wait(1)
    return ada


def picks(ada):
    """What each seat has sealed."""
    return [(q := seat.play.question) and q.own and q.own[0].number for seat in ada.view.seats]


class Screen:
    def __init__(self, terminal, ada):
        self.terminal, self.ada = terminal, ada

    async def press(self, *keys):
        await self.terminal.run(self.ada.post)
        await self.terminal.put(self.ada.view, wait_s=0.5)
        for key in keys:
            if key == PASS:
                await self.terminal.wait(HANDOVER_S)
                continue
            await self.terminal.press(key)
            await self.terminal.put(self.ada.view, wait_s=0.4)
        return self.terminal.text

    async def move_on(self):
        """Past a draw or a countdown."""
        self.ada.room.wait(1)
        await self.terminal.put(self.ada.view)
        return self.terminal.text

    @property
    def colour_of_the_name(self):
        [colour] = {cell.fg for cell in self.terminal.cells[-3][:6] if cell.data.strip()}
        return f"#{colour}"

    def shows_large(self, name):
        rows = [line[0].text.rstrip() for line in letters(name, "", 1)]
        return all(
            row in line
            for row, line in zip(rows, self.terminal.text.split("\n")[-4:], strict=False)
        )


async def test_a_key_that_is_pressed_twice_is_not_the_next_persons_pick(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, opponent=True))
        assert "Ada's turn." in await screen.press() and screen.shows_large("Ada")
        text = await screen.press("2", "2", "3")
        assert picks(ada) == [2, None, None]
        assert "didn't count" in text and screen.shows_large("Bo")
        assert "Pass the keyboard to Bo." in text and "look away" in text
        assert "Bo's turn." in await screen.press(PASS) and "look away" in terminal.text
        await screen.press("4")
        assert picks(ada) == [2, 4, None]


async def test_a_key_that_is_held_down_never_becomes_the_next_persons_pick(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, opponent=True))
        await screen.press(*"2" * 10)
        assert picks(ada) == [2, None, None]


async def test_the_handover_ends_with_no_key_and_no_new_view(tmp_path):
    async with open_terminal() as terminal:
        await Screen(terminal, family(tmp_path)).press("2")
        await terminal.wait(terminal.controller.wakes_in_s())
        assert "Bo's turn." in terminal.text


async def test_whoever_holds_the_keyboard_goes_first_and_all_decide_once_to_play_on(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, target=2))
        await screen.press("1", PASS, "2", PASS, "3")
        await screen.move_on()
        await screen.press("enter")
        assert "Cy's turn." in await screen.move_on()
        await screen.press("1", PASS, "2")
        assert picks(ada) == [2, None, 1]
        await screen.press(PASS, "3")
        text = await screen.move_on()
        assert "Play on with" in text and "Decide together" in text and "look away" not in text
        assert "Play on with" in await screen.press("1")
        await screen.press("y")
        assert "Overtime" in await screen.move_on() and "Bo's turn." in terminal.text


@pytest.mark.parametrize("game", GAMES)
async def test_each_turns_name_has_its_players_colour(tmp_path, game):
    async with open_terminal() as terminal:
        variant = next(iter(GAMES[game].variants))
        screen = Screen(terminal, ada := family(tmp_path, game, variant, opponent=True))
        seen = {}
        for name in ("Ada", "Bo", "Cy"):
            await screen.press(PASS)
            seen[name] = screen.colour_of_the_name
            await screen.press("1")
    assert len(set(seen.values())) == 3
    for name, colour in ada.view.play.standing.colours.items():
        assert name == "Di" or seen[name] == resolve(colour, None, 256)


async def test_the_focus_player_can_swap_the_card_in_anyones_turn(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, "orangino", "coins"))
        card, focus = ada.view.play.card, ada.view.play.standing.focus
        keys = ("1", PASS, "s", "y") if focus == "Ada" else ("s",)
        await screen.press(*keys)
        await screen.move_on()
    assert ada.view.play.card != card and ada.view.play.standing.focus == focus


async def test_a_name_can_be_typed_straight_after_g_and_be_changed(tmp_path):
    ada = Room(tmp_path).launch("Ada")
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada)
        await screen.press("g", "Bo", "enter", "g", *"Grandma", "enter")
        assert [seat.name for seat in ada.view.seats] == ["Ada", "Bo", "Grandma"]
        text = await screen.press("h", "enter", "b", "enter")
    assert [person.name for person in ada.view.lobby.people].count("Bob") == 1
    assert "Check words" not in text and "transcript" not in text and "Waiting" not in text


def test_two_people_at_one_keyboard_cannot_take_the_same_name(tmp_path):
    ada = Room(tmp_path).launch("Ada", guests=("Bo",))
    for name, seat in (("ada", "Bo"), ("BO", None)):
        with pytest.raises(LanplayError, match="that name already"):
            ada.do("name", name, seat)
    ada.do("name", "BO", "Bo")
    assert [seat.name for seat in ada.view.seats] == ["Ada", "BO"]


async def test_the_screens_after_two_different_picks_by_a_guest_are_identical(tmp_path):
    async def screens(pick):
        async with open_terminal() as terminal:
            screen = Screen(terminal, family(tmp_path / pick, opponent=True))
            await screen.press("1", PASS)
            seen = []
            for key in (pick, "v", PASS, "v", "1", "v", "h"):
                await screen.press(key)
                seen.append(terminal.cells)
            assert picks(screen.ada) == [1, int(pick), 1]
            return seen

    assert await screens("2") == await screens("3")


async def test_changing_a_pick_takes_a_turn_that_everyone_sees(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, opponent=True))
        await screen.press("2", PASS, "3", PASS, "4")
        assert "Your pick" not in await screen.press("v", "1") and picks(ada) == [2, 3, 4]
        assert "Your pick" not in await screen.press("h", "down", "enter", "v")
        assert screen.shows_large("Bo")
        text = await screen.press("1", "2")
        assert picks(ada) == [2, 1, 4]
        assert "Your pick" not in text and "Took a second turn: Bo." in text


async def test_a_second_turn_looks_the_same_whatever_was_sealed(tmp_path):
    async def screens(pick):
        async with open_terminal() as terminal:
            screen = Screen(terminal, family(tmp_path / pick, opponent=True))
            await screen.press("1", PASS, pick, PASS, "1", "h", "down")
            seen = []
            for key in ("enter", "v", "right", "enter"):
                await screen.press(key)
                seen.append(terminal.cells)
            assert picks(screen.ada) == [1, int(pick), 1]
            return seen

    assert await screens("2") == await screens("3")


async def test_the_vote_to_skip_offers_other_laptops_first(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, family(tmp_path, opponent=True))
        assert re.findall(r"Skip (\w+)", await screen.press("k")) == ["Di", "Ada", "Bo", "Cy"]


async def test_sending_the_guests_away_does_not_show_the_owners_pick(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, opponent=True))
        await screen.press("2")
        for guest in ("Bo", "Cy"):
            ada.do("remove", guest)
        ada.room.wait(5)
        assert not ada.view.seats
        assert "Your pick" not in await screen.press("v")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "variant"), VARIANTS)
async def test_a_family_plays_every_game_on_one_screen(tmp_path, game, variant):
    async with open_terminal() as terminal:
        screen, enters = Screen(terminal, ada := family(tmp_path, game, variant)), 0
        for _ in range(120):
            ada.room.wait(0.5)
            await terminal.put(ada.view)
            text = await screen.press()
            if "Game over" in text:
                break
            footer = text.splitlines()[-1]
            enters += "Enter next card" in footer
            # No press goes to passing the keyboard.
            assert "Pass the keyboard" not in text
            is_asked = re.search(r"\d-\d pick", footer)
            await screen.press("2" if is_asked else "n" if "y yes" in footer else "enter")
    assert "Audit: fair" in text
    # One Enter goes on for the whole laptop.
    assert enters <= sum(isinstance(entry, Result) for entry in ada.view.ending.play.log)


class Listener:
    def __init__(self, ada):
        self.ada, self.said = ada, []
        self.face = PlainFace(Taste(), self.said.append)

    def type(self, *lines):
        self.said.clear()
        self.face.show(self.ada.view)
        for line in lines:
            self.face.type(line, self.ada.post)
            self.face.show(self.ada.view)
        return "\n".join(self.said)


async def test_plain_mode_takes_turns_in_the_same_way(tmp_path):
    plain = Listener(ada := family(tmp_path, opponent=True))
    assert "Ada's turn." in plain.type()
    heard = plain.type("2", "2", "mine")
    assert picks(ada) == [2, None, None]
    assert "Pass the keyboard to Bo." in heard and heard.count("didn't count") == 2
    assert "Your pick" not in plain.type("", "mine", "3", "", "4", "mine", "1")
    assert picks(ada) == [2, 3, 4]
    heard = plain.type("again bo", "mine", "1", "2")
    assert "never shown again" in heard and "Your pick" not in heard
    assert picks(ada) == [2, 1, 4]


async def test_in_plain_mode_the_holder_goes_first_and_all_decide_once_to_play_on(tmp_path):
    plain = Listener(family(tmp_path, target=2))
    assert plain.type("1", "", "2").endswith("Cy: press Enter.")
    assert "look away" in plain.type("", "3")
    assert "Cy's turn." in plain.type("")
    heard = plain.type("1", "", "2", "", "3", "1")
    assert heard.count("Play on with") == heard.count("Decide together") == 1
    assert "The table stops here." in plain.type("n")


async def test_plain_mode_renames_a_guest_and_spares_one_laptop_the_small_print(tmp_path):
    room = Room(tmp_path)
    plain = Listener(ada := room.launch("Ada", guests=("Bo", "Bo Peep")))
    heard = plain.type("rename bo peep Aunt May", "rename Bo, Bob", "rename Eve Di")
    assert [seat.name for seat in ada.view.seats] == ["Ada", "Bob", "Aunt May"]
    assert "a guest's name" in heard and "Check words" not in heard and "transcript" not in heard
    room.launch("Di")
    heard = plain.type()
    assert "Check words" in heard and "transcript" in heard


async def test_plain_mode_says_the_same_after_two_different_picks_by_a_guest(tmp_path):
    heard = [
        Listener(family(tmp_path / pick, opponent=True)).type("1", "", pick, "", "1", "status")
        for pick in "23"
    ]
    assert heard[0] == heard[1] and "Cy's turn." in heard[0]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "variant"), VARIANTS)
async def test_a_family_plays_every_game_in_plain_mode(tmp_path, game, variant):
    plain = Listener(ada := family(tmp_path, game, variant))
    replies = {"Type a number": "2", "Type both numbers": "2 1", "y or n": "n", "ress Enter": ""}
    heard = plain.type()
    for _ in range(120):
        if "Audit: fair" in heard:
            break
        lines = [line for cue, line in replies.items() if cue in heard][:1]
        ada.room.wait(0 if lines else 0.5)
        heard = plain.type(*lines)
    assert "Audit: fair" in heard


async def test_in_plain_mode_a_second_turn_says_the_same_whatever_was_sealed(tmp_path):
    heard = [
        Listener(family(tmp_path / pick, opponent=True)).type(pick, "again ada", "mine", "status")
        for pick in "23"
    ]
    assert heard[0] == heard[1] and "Ada takes a second turn." in heard[0]


async def test_in_plain_mode_a_teammates_pointing_leaves_nothing_for_the_next_person(
    tmp_path, capsys
):
    room, face, screen = Room(tmp_path), PlainFace(Taste()), pyte.HistoryScreen(80, 24)
    ada = room.launch("Ada", guests=("Bo", "Cy"), team="Owls", players=4)
    di = room.launch("Di", team="Owls", players=4)
    room.wait(1)
    di.do("point", "Cy")
    room.wait(1)

    async def screen_after(line):
        async with face._printer.running():
            face.show(ada.view)
            face.type(line, ada.post)
            face.show(ada.view)
        pyte.Stream(screen).feed(capsys.readouterr().out.replace("\n", "\r\n"))
        return "\n".join(screen.display)

    assert "points at Cy" in await screen_after("teammate")
    text = await screen_after("2")
    assert "Pass the keyboard to Bo." in text and "points at Cy" not in text


async def test_while_the_panel_explains_nobody_can_look_at_the_focus_players_number(tmp_path):
    ada = family(tmp_path, "orangino", "reasons")
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada)
        await screen.press("2", PASS, "2", PASS, "2")
        ada.room.wait(1)
        await terminal.put(ada.view, wait_s=5)
        text = await screen.press("v")
    assert "show your number" in text and "Your pick" not in text
    assert "Your pick" not in Listener(ada).type("mine")


async def test_the_only_large_name_is_that_of_whoever_has_the_keyboard(tmp_path):
    async with open_terminal() as terminal:
        screen = Screen(terminal, ada := family(tmp_path, "orangino", "coins"))
        text = await screen.press()
        focus = ada.view.play.standing.focus
        above_the_foot = "\n".join(text.split("\n")[:-4])
        rows = [line[0].text.rstrip() for line in letters(focus, "", 1)]
        assert screen.shows_large("Ada") and f"\n  ♦ {focus}" in text
        assert not all(row in above_the_foot for row in rows)


async def test_one_enter_is_awaited_of_the_whole_keyboard(tmp_path):
    async with open_terminal() as terminal:
        room = Room(tmp_path)
        ada = room.launch("Ada", guests=("Bo",))
        di = room.launch("Di")
        ada.do("ready")
        di.do("ready")
        room.wait(1)
        screen = Screen(terminal, ada)
        await screen.press("1", PASS, "1")
        question = di.view.play.question
        di.post(Answer.of(question.id, question.options[:1]))
        await screen.move_on()
        assert "Waiting for you, Di" in await screen.move_on()
