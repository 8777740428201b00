"""What every game must do. A game that is in `GAMES` is tested here with no change."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.games import GAMES, game_of, settle
from lanplay.games.base import YES_NO, Ask, Deal, End, Pause, Player, Result
from lanplay.i18n import language
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentences
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.roster import Roster
from tests.games.party import LETTERS, deck_of, seat_of
from tests.games.random_play import EVERY_GAME, VARIANTS, disturb, play
from tests.i18n.pseudo import speaking

SEEDS = range(int(os.environ.get("LANPLAY_GAME_SEEDS", 60)))
# The protocol and the session ask these themselves.
RESERVED_KINDS = {"draw", "next", "show", "admit"}
JUNK = (0, 1, 7, -1, 600, 1001, 2**62, True, "", "7", "\n", " a \r\n\x1b\u202e", ",", "red,,x")

every_variant = pytest.mark.parametrize(("game", "variant"), VARIANTS)


@pytest.fixture(autouse=True)
def with_the_example(monkeypatch):
    for name, game in EVERY_GAME.items():
        monkeypatch.setitem(GAMES, name, game)


def check_step(dealer):
    step, table = dealer.step, dealer.table
    assert isinstance(step, Ask | Deal | Pause | End)
    if isinstance(step, Deal):
        assert table.cards_left > 0
    if isinstance(step, Ask):
        assert step.asked and step.swappers <= step.asked
        assert step.asked <= table.present or dealer.locked
        assert step.late is None or step.late in step.asked
        assert table.cards_left > 0 or not step.swappers
        assert step.kind not in RESERVED_KINDS and 1 <= len(step.questions) <= 16
        numbers = [option.number for option in step.options]
        assert numbers and set(numbers) <= set(range(1, 10))
        assert len(numbers) == len(set(numbers)) == len({o.value for o in step.options})
        assert dealer.standing.card or step.options == YES_NO
        assert all(sentences(filter(None, (*step.questions, step.meanwhile, step.for_focus))))
        assert len(step.cues) in (0, len(step.questions))
        assert len(dealer.task.packed) <= 384


def check_standing(dealer):
    standing = dealer.standing
    assert standing.status and all(sentences((standing.outcome, *standing.status)))
    assert all(score >= 0 for score in standing.scores.values())
    assert standing.focus is None or standing.focus in dealer.keys
    assert all(standing.teammates[mate] == name for name, mate in standing.teammates.items())
    assert all(len(coins) == standing.scores[name] for name, coins in standing.coins.items())


def check_growth(before, after):
    old, new = before.state.log, after.state.log
    assert new[: len(old)] == old and after.log[: len(before.log)] == tuple(before.log)
    for entry in new[len(old) :]:
        facts = (
            (entry.verdict, entry.reason, *entry.headlines)
            if isinstance(entry, Result)
            else [entry]
        )
        assert all(sentences(facts))
        if isinstance(entry, Result):
            assert all(o in entry.options for pick in entry.picks.values() for o in pick or ())
    scores = after.standing.scores
    assert all(scores.get(name, was) >= was for name, was in before.standing.scores.items())


@pytest.mark.slow
@every_variant
def test_unruly_play_keeps_every_promise_and_ends(game, variant):
    endings = 0
    for seed in SEEDS:
        print(f"seed {seed}")
        before = None
        for party in play(game, variant, seed):
            check_step(party.dealer)
            check_standing(party.dealer)
            check_growth(before or party.dealer, party.dealer)
            before = party.dealer
        if not party.dealer.over:
            assert party.kind == "pause" and not party.has_room("Late")
            continue
        endings += 1
        for again in range(3):
            disturb(party, Random(seed + again))
            assert party.dealer.over and party.standing == before.standing
    assert endings > len(SEEDS) / 2


@every_variant
def test_a_state_never_changes(game, variant):
    for seed in SEEDS[:5]:
        states = [(p.dealer.state, repr(p.dealer.state)) for p in play(game, variant, seed)]
        assert all(repr(state) == then for state, then in states)


def digest_of_some_games():
    """Everything that is shown or signed, with only the sets put in order."""
    GAMES.update(EVERY_GAME)
    digest = sha256()
    for game, variant in VARIANTS:
        for seed in range(8):
            for party in play(game, variant, seed):
                task = party.dealer.task
                digest.update(repr((party.standing, task and task.packed)).encode())
            for entry in party.dealer.log:
                told = (
                    entry if isinstance(entry, Fact) else (entry.picks, entry.verdict, entry.reason)
                )
                digest.update(repr(told).encode())
    return digest.hexdigest()


@pytest.mark.slow
def test_laptops_whose_sets_iterate_differently_play_the_same_game():
    other = subprocess.run(
        [sys.executable, "-c", f"import {__name__} as t; print(t.digest_of_some_games())"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    assert other.stdout.strip() == digest_of_some_games()


@every_variant
def test_settling_junk_gives_settings_that_stay_and_fit_a_genesis(game, variant):
    chance, base = Random(variant), {"game": game, "variant": variant}
    names = [*settle(base).keys() - {"game"}, "unknown"]
    seat = seat_of("A")
    for _ in range(100):
        junk = {name: chance.choice(JUNK) for name in sorted(names) if chance.random() < 0.5}
        settings = settle(base | junk)
        assert settle(settings) == settings and "unknown" not in settings
        assert settings["variant"] in EVERY_GAME[game].variants
        roster = Roster.of((seat,), frozenset([seat.key]))
        genesis = Genesis.make(roster, [bytes(32)], settings, bytes(32), 1)
        assert Genesis.parse(genesis.packed).settings == settings
        deck = builtin_deck(EVERY_GAME[game].deck)
        assert set(EVERY_GAME[game].pool(settings, deck)) <= set(range(len(deck.cards)))


@every_variant
def test_each_dial_shows_a_setting_and_its_choices_hold(game, variant):
    settings = settle({"game": game, "variant": variant})
    for dial in EVERY_GAME[game].dials(settings):
        assert dial.label and settings[dial.name] in dial.choices
        assert all(choice in dial.choices for choice in dial.words)
        for choice in (*dial.choices[:5], dial.choices[-1]):
            assert settle({**settings, dial.name: choice})[dial.name] == choice


@every_variant
def test_following_the_advice_leads_to_a_game_or_to_a_call_for_players(game, variant):
    chance = Random(variant)
    for _ in range(150):
        players = [Player(name) for name in LETTERS[: chance.randint(0, 16)]]
        requested = {"game": game, "variant": variant}
        for dial in EVERY_GAME[game].dials(settle(requested)):
            requested[dial.name] = chance.choice(dial.choices[: chance.choice((1, 20, 1000))])
        requested |= chance.choice(({}, {}, {"colours": "blue"}, {"only": "No such trait"}))
        traits = builtin_deck(EVERY_GAME[game].deck).holds_traits
        own = deck_of(chance.choice((1, 2, 5, 14, 40)), traits)
        for _ in range(6):
            settings = settle(requested)
            rules = game_of(settings)
            deck = builtin_deck(rules.deck)
            if "deck" not in requested and deck.holds_traits == traits:
                deck = own
            advice = rules.advise(settings, players, len(rules.pool(settings, deck)))
            if not (advice and advice.fix):
                break
            assert advice.text and advice.fix_label
            requested |= advice.fix
        assert advice is None or (not advice.fix and len(players) < 3)


@every_variant
@pytest.mark.parametrize("code", language.codes())
def test_three_lines_of_76_columns_teach_it(game, variant, code):
    with speaking(code):
        lines = sentences(EVERY_GAME[game].variants[variant])
    assert len(lines) == 3 and all(0 < len(line) <= 76 for line in lines)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_defaults_suit_four_players_and_the_built_in_deck(game):
    rules, settings = EVERY_GAME[game], settle({"game": game})
    pool = rules.pool(settings, builtin_deck(rules.deck))
    assert rules.title and rules.rules and settings["variant"] == next(iter(rules.variants))
    assert rules.advise(settings, [Player(name) for name in "ABCD"], len(pool)) is None


def test_a_variant_is_enough_to_name_its_game():
    assert len({variant for _, variant in VARIANTS}) == len(VARIANTS)
