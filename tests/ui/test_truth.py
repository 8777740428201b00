"""The screens say what happened, and nothing that didn't."""

from dataclasses import replace

import pytest

from lanplay.cli import main
from lanplay.games.base import Result
from lanplay.session.commands import Answer, Fork, Point, Swap
from lanplay.session.view import Person, Trouble
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.page import Room
from lanplay.ui.wording.recap import Highlight, recap
from tests.ui.plain.test_plain import converse
from tests.ui.scenes import panel_first, with_people
from tests.ui.views import BLUE, FOUR, QUOTE, SONG, TRAIT, Script, lobby
from tools.emulator import open_terminal

FIVE = (*FOUR, "Eve")
TEAMS = ["Owls", "Owls", "", ""]


async def screen_of(view, *keys):
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press(*keys)
        return terminal.text


def shouts(screen, words):
    return all(row[0].text.rstrip() in screen for row in banner([words], "", Room(78, 18), 78))


def played(game, *rounds, **settings):
    script = Script(game, FIVE[: len(rounds[0])], **settings)
    for numbers in rounds:
        script.deal(BLUE if game == "orangino" else QUOTE).answer(*numbers)
    return script


def highlights(heading, *rounds, game="orangino", **settings):
    settings = {"variant": "no-markers"} if game == "orangino" else settings
    return recap(played(game, *rounds, **settings).state.log).get(heading, [])


@pytest.mark.parametrize(
    ("numbers", "told"),
    [
        ((4, 4, 4, 4, 1), None),
        ((4, 4, 4, 1, 1), "Dev and Eve said not at all"),
        ((4, 1, 3, 3, 3), "Bob said not at all"),
        ((4, 2, 2, 2, 2), "the whole panel said somewhat"),
    ],
)
def test_a_surprise_quotes_only_what_was_said_and_a_majority_match_is_none(numbers, told):
    expected = [Highlight(("Ann",), f"said very well to “Curious”; {told}")] if told else []
    assert highlights("The biggest surprises", numbers) == expected


def test_a_panel_that_is_as_wrong_on_both_sides_is_quoted_on_both():
    (surprise,) = highlights("The biggest surprises", (2, 3, 1, 2, 3))
    assert surprise.what.endswith("; Cleo said not at all, and Bob and Eve said mostly")


@pytest.mark.parametrize(("picks", "goes_on"), [((1, 1, 1, 1), True), ((1, 1, 1, 2), False)])
async def test_a_broken_run_has_no_cards_left(picks, goes_on):
    view = played("one-of-us", picks, variant="we-are-one").view()
    assert ("cards left" in await screen_of(view)) == goes_on


def test_a_deck_is_not_called_empty_while_added_cards_are_on_their_way():
    assert "Deck: built-in (100)." in converse(lobby())[0]
    assert "Deck: built-in." in converse(lobby(cards=0))[0]


@pytest.mark.parametrize("votes", [0, 1])
async def test_a_straggler_is_warned_of_a_vote_to_start(votes):
    view = with_people(lobby(ready=FOUR[1:]), Ann={"votes": votes})
    assert ("may start without you" in await screen_of(view)) == bool(votes)


async def test_a_spectator_is_not_invited_to_change_the_settings():
    watching = with_people(lobby(watchers=(Person("TV", you=True),)), Ann={"you": False})
    assert "←→ change" in await screen_of(lobby())
    assert "←→ change" not in await screen_of(watching)


@pytest.mark.parametrize(
    ("rounds", "told"),
    [
        (
            [(1, 1, 1, 2, 3)] * 2,
            {("Ann", "Bob", "Cleo"): "agreed on 2", ("Dev", "Eve"): "each stood alone on 2"},
        ),
        ([(1, 1, 2, 2)] * 2, {("Ann", "Bob"): "agreed on 2", ("Cleo", "Dev"): "agreed on 2"}),
        ([(1, 2, 3, 4)] * 2, {}),
        ([(1, 1, 2, 2), (1, 2, 1, 2)] * 2, {}),
    ],
)
def test_a_tie_for_a_title_names_all_or_nobody(rounds, told):
    lines = highlights("Who thinks alike", *rounds, game="one-of-us")
    assert [line.who for line in lines] == list(told)
    assert all(line.what.startswith(told[line.who]) for line in lines)


def test_all_who_read_people_best_are_named():
    (line,) = highlights("Who thinks alike", (2, 2, 2, 1))
    assert line == (("Bob", "Cleo"), "read people best, each with a match on 1 card")
    assert highlights("Who thinks alike", (2, 2, 2, 2)) == []


async def test_reaching_the_target_in_overtime_is_celebrated_but_is_no_win():
    game = played("one-of-us", (1, 1, 1, 1), (1, 2, 3, 4), cards=2, target=2).answer(1, 1, 1, 1)
    view = game.deal(SONG).answer(2, 2, 2, 2).ending()
    screen = await screen_of(view, "enter")
    assert shouts(screen, "At last!") and "You got there: 2 points, in 3 cards." in screen
    assert "lost" not in screen and view.ending.play.standing.won is False


async def test_a_won_argument_is_shown_as_won():
    game = Script("orangino").deal(BLUE, "Bob").answer(4, 2, 2, 1).answer(1)
    assert "All will see who does." in await screen_of(game.view())
    for keys in ((), ("enter", "c")):
        screen = await screen_of(game.ending() if keys else game.answer(1, 1).view(), *keys)
        assert shouts(screen, "1 coin!") and "Almost" not in screen and "differs" not in screen
        assert screen.count("   came over") == 2


async def test_a_lost_argument_is_shown_as_lost():
    game = Script("orangino").deal(BLUE, "Bob").answer(4, 2, 2, 1).answer(1).answer(2, 2)
    screen = await screen_of(game.view())
    assert shouts(screen, "No coins") and "1 of 3 matched, and nobody came over." in screen


def test_an_argument_adds_no_second_result_to_the_log():
    game = Script("orangino").deal(BLUE, "Bob").answer(4, 2, 2, 1).answer(1).answer(1, 1)
    assert [entry.scored for entry in game.state.log if isinstance(entry, Result)] == [None]


async def test_the_panel_is_not_judged_before_the_focus_player_shows():
    screen = await screen_of(panel_first())
    assert screen.count("■") == 4
    assert not any(verdict in screen for verdict in ("differs", "match", "○", "●"))


def pointed_at(number):
    game = Script("one-of-us", teams=TEAMS).deal(QUOTE)
    return game.view(pointed=game.view().play.ask.options[number])


async def test_a_pointing_gets_a_cue_that_gives_nothing_away():
    assert await screen_of(pointed_at(0)) == await screen_of(pointed_at(2))
    assert converse(pointed_at(0)) == converse(pointed_at(2))
    assert "Bob has pointed." in converse(pointed_at(0))[0]
    async with open_terminal() as terminal:
        await terminal.put(pointed_at(1))
        assert "Bob has pointed. Press t to look." in terminal.text
        await terminal.press("t")
        assert "Bob points at Cleo." in terminal.text
        await terminal.wait(3)
        assert "Bob has pointed" not in terminal.text
        await terminal.put(pointed_at(2))
        assert "Bob has pointed" in terminal.text


async def test_a_split_shows_both_picks():
    view = Script("one-of-us", teams=TEAMS).deal(QUOTE).answer(2, 3, 2, 2).view()
    screen = await screen_of(view)
    assert "Ann ► Cleo" in screen and "Bob ► Dev" in screen
    assert "Owls split: Ann picked Cleo, and Bob picked Dev." in converse(view)[0]


@pytest.mark.parametrize(
    ("game", "line", "value"),
    [
        (Script("one-of-us"), "cleo", "Cleo"),
        (Script("one-of-us", ("Ann", "Bot 1", "Lee, Jo")), "bot  1", "Bot 1"),
        (Script("one-of-us", ("Ann", "Bot 1", "Lee, Jo")), "Lee, Jo", "Lee, Jo"),
        (Script("one-of-us", teams=TEAMS), "Bob", "Owls"),
        (Script("orangino"), "Very well", 4),
        (Script("orangino", FOUR[:2], variant="duo"), "mostly, not at all", (3, 1)),
    ],
)
def test_plain_mode_takes_a_name_as_a_pick(game, line, value):
    view = game.deal(BLUE).view()
    said, sent = converse(view, line)
    assert sent == [Answer(view.play.question.id, value)]
    assert said == converse(view)[0]


def test_a_player_named_like_a_command_does_not_take_it_away():
    said, sent = converse(Script("one-of-us", ("Ann", "Mine", "Cy")).deal(QUOTE).view(), "mine")
    assert sent == [] and said.endswith("You haven't sealed a pick.")


@pytest.mark.parametrize("done", [(), ("Ann",)])
@pytest.mark.parametrize("line", ["zebra", "9", "1 2", "Cle"])
def test_plain_mode_says_when_a_pick_is_not_understood(line, done):
    said, sent = converse(Script("one-of-us").deal(QUOTE).view(done=done), line)
    assert sent == [] and "not understood" in said and "zebra" not in said


def test_plain_mode_points_only_for_a_teammate():
    said, sent = converse(Script("one-of-us").deal(QUOTE).view(), "point 2")
    assert sent == [] and said.endswith("You have no teammate on another laptop.")
    paired = Script("one-of-us", teams=TEAMS).deal(QUOTE).view()
    assert converse(paired, "point dev")[1] == [Point("Dev")]
    assert converse(paired, "point 12")[1] == []


def test_plain_mode_asks_before_a_fork():
    view = Script("one-of-us").deal(QUOTE).view(trouble=Trouble("alone", "", ("fork",)))
    assert converse(view, "carry", "n", "carry on")[1] == []
    assert converse(view, "carry", "y")[1] == [Fork()]


async def test_a_swap_asks_first_once_someone_has_sealed():
    game = Script("one-of-us").deal(QUOTE)
    fresh, sealed = game.view(), game.view(done=["Cleo"])
    following = game.answer(1, 1, 1, 1).deal(SONG).view()
    async with open_terminal() as terminal:
        await terminal.put(sealed)
        await terminal.press("s", "n", "s")
        assert "Swap the card?" in terminal.text
        await terminal.put(following)
        await terminal.press("y")
        assert terminal.commands == []
        for view, keys in ((sealed, "sy"), (fresh, "s")):
            await terminal.put(view)
            await terminal.press(*keys)
        assert terminal.commands == [Swap()] * 2
    assert converse(sealed, "swap", "n")[1] == []
    assert converse(sealed, "swap", "y")[1] == converse(fresh, "swap")[1] == [Swap()]
    sent, face = [], PlainFace(Taste(), str)
    face.show(sealed)
    face.type("swap", sent.append)
    face.show(following)
    face.type("y", sent.append)
    assert sent == []


async def test_the_skip_key_says_that_it_skips_a_player():
    game = Script("one-of-us", teams=TEAMS).deal(QUOTE)
    footer = (await screen_of(game.view(done=["Ann"]))).splitlines()[-1]
    assert "k skip a player" in footer and footer.endswith("q leave")


@pytest.mark.parametrize("left_out", [0, 15])
async def test_fresh_cards_are_promised_only_when_there_are_some(left_out):
    view = played("one-of-us", (1, 1, 1, 1), cards=1).ending()
    screen = await screen_of(replace(view, lobby=replace(view.lobby, left_out=left_out)), "enter")
    assert ("with fresh cards" in screen) == bool(left_out)


@pytest.mark.parametrize(
    ("card", "variant", "has_bonus"),
    [(TRAIT, "coins", True), (BLUE, "coins", False), (TRAIT, "reasons", False)],
)
async def test_an_orange_card_tells_of_its_bonus_before_the_rating(card, variant, has_bonus):
    view = Script("orangino", variant=variant).deal(card).view()
    assert ("Bonus:" in await screen_of(view)) == ("Bonus:" in converse(view)[0]) == has_bonus


@pytest.mark.parametrize(
    ("argv", "named"),
    [
        (["--nonsense", "x"], "There is no option --nonsense."),
        (["--name", "Ann", "--nonsense", "x", "demo"], "There is no option --nonsense."),
        (["history", "--nonsense", "x"], "--nonsense"),
        (["demo", "--nonsense", "x"], "--nonsense"),
        (["history", "nonsense"], "“nonsense” is no action."),
        (["nonsense"], "“nonsense” is no command."),
    ],
)
def test_an_unknown_flag_or_command_is_named(argv, named, capsys):
    assert main(argv) == 2 and named in capsys.readouterr().err
