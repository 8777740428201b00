"""Every screen in every language: nothing of ours is cut, and nothing skips the catalogues."""

import re
from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.translated import translated
from lanplay.i18n.language import codes
from lanplay.session.commands import Leave
from lanplay.ui.screen import frame
from lanplay.ui.screen.cells import Span, flow, steady, wrap
from lanplay.ui.screen.page import Room
from tests.i18n.pseudo import LONGER, PSEUDO, speaking, untranslated
from tests.ui.scenes import PEOPLES_TEXT
from tests.ui.stage import LAPTOP, TELEVISION, every_scene, shoot, text_of
from tests.ui.views import CROWD, FOUR, Script, lobby
from tools.emulator import open_terminal

in_every_language = pytest.mark.parametrize(
    "language", [*codes(), pytest.param(LONGER, id="longer")]
)
NAMES_AND_COMMANDS = "lanplay One of Us Orangino English"


def is_peoples(text):
    """Their names and cards may be cut to fit. A name may have been cut once before."""
    start = re.split("[\U000f0000-\U000fffff]", steady(text))[0].strip()
    return any(start in steady(theirs) for theirs in PEOPLES_TEXT) or any(
        steady(theirs) in text for theirs in PEOPLES_TEXT if len(theirs) > 200
    )


def complaints(name, shot):
    faults = [
        f"Too long, so it is cut short: {text!r}" for text in shot.cut if not is_peoples(text)
    ]
    faults += [f"No room for this, so shorten what is near it: {text!r}" for text in shot.dropped]
    twice = {letter for letter in shot.letters if shot.letters.count(letter) > 1}
    faults += [f"The key {letter} has two meanings." for letter in twice]
    return ["\n".join([f"=== {name} ===", *faults, shot.text])] if faults else []


def fail_on(found):
    if found:
        pytest.fail("\n\n".join(found), pytrace=False)


@pytest.mark.slow
@in_every_language
def test_every_screen_fits(language):
    with speaking(language):
        shots = {name: shoot(view, keys, window) for name, window, view, keys in every_scene()}
    fail_on([each for name, shot in shots.items() for each in complaints(name, shot)])


def card_scenes(game, card):
    """At a small table and at a full one."""
    for names in (FOUR, [f"P{n}" for n in range(len(CROWD) if game == "orangino" else 7)]):
        script = Script(game, names).deal(card)
        yield script.view()
        yield script.answer(*[1] * len(names)).view()


@pytest.mark.slow
@in_every_language
@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_the_longest_built_in_cards_fit(language, game):
    measures = (
        lambda card: len(card.text),
        lambda card: len(card.detail),
        lambda card: sum(len(wrap(text, 28)) for text in (card.text, card.detail)),
    )
    found, cards = [], builtin_deck(game).cards
    with speaking(language):
        longest = dict.fromkeys(
            card
            for kind in sorted({card.kind for card in cards})
            for measure in measures
            for card in sorted(
                (card for card in cards if card.kind == kind), key=lambda c: measure(translated(c))
            )[-3:]
        )
        for view in (view for card in longest for view in card_scenes(game, card)):
            watched = replace(view, play=replace(view.play, role="watching"))
            no_colours = replace(LAPTOP, colours=0)
            for seen, window in ((view, LAPTOP), (view, no_colours), (watched, TELEVISION)):
                found += complaints(f"the card {view.play.card.id}", shoot(seen, window=window))
    fail_on(found)


@pytest.mark.slow
@in_every_language
def test_the_picker_shows_every_trait_whole(language):
    with speaking(language):
        traits = [translated(card) for card in builtin_deck("orangino").cards]
        longest = max(traits, key=lambda card: len(card.text + card.detail))
        shot = shoot(lobby("orangino"), ["e", "b", longest.text])
    assert "".join(longest.detail.split()) in "".join(shot.text.split())


@in_every_language
@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_a_small_table_is_taught_how_to_play(language, game):
    with speaking(language):
        for variant in lobby(game).lobby.game.variants:
            text = shoot(lobby(game, requested={"variant": variant})).text
            assert " 3  " in text, f"The three lines that teach {variant} are too long:\n{text}"


def test_a_text_that_is_cut_or_has_no_room_is_noticed():
    story = "A long story. " * 30
    [complaint] = complaints("lobby", shoot(replace(lobby(), problems=(story,))))
    assert f"cut short: {story!r}" in complaint
    view = lobby(names=CROWD, words=("word",) * 250)
    assert "No room for this" in complaints("lobby", shoot(view))[0]


@pytest.mark.slow
def test_nothing_on_any_screen_skips_the_catalogues():
    with speaking(PSEUDO):
        texts = {name: shoot(view, keys, window).text for name, window, view, keys in every_scene()}
        texts["too small"] = " ".join(map(text_of, frame.too_small(Room(60, 20))))
    theirs = " ".join([*PEOPLES_TEXT, *map(steady, PEOPLES_TEXT), NAMES_AND_COMMANDS])
    # Parts of words count as theirs, since names are cut and broken.
    plain = {
        name: words
        for name, text in texts.items()
        if (words := {word for word in untranslated(text, theirs) if word not in " ".join(CROWD)})
    }
    assert plain == {}


@pytest.mark.parametrize("space", ["\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}"])
def test_no_row_breaks_at_a_no_break_space(space):
    text = f"Qui est là{space}?"
    for rows in (wrap(text, 10), flow([Span(text)], 10)):
        assert [steady(text_of(row)) for row in rows] == ["Qui est", "là ?"]


async def test_ctrl_c_leaves_in_any_language():
    posted = []
    with speaking(PSEUDO):
        async with open_terminal() as terminal:
            await terminal.run(posted.append)
            await terminal.put(lobby())
            await terminal.press("c-c")
    assert posted == [Leave()]
