"""A table that plays through the real `Dealer`, so that events come in their real order."""

from functools import cache

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.games import game_of, settle
from lanplay.games.base import Ask, Deal, Result
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence
from lanplay.record.dealer import Dealer
from lanplay_protocol import script
from lanplay_protocol.crypto import uniform
from lanplay_protocol.genesis import Genesis, as_pool
from lanplay_protocol.roster import Roster, Seat

YES, NO = 1, 2
WITHHELD = None
LETTERS = "ABCDEFGHIJKLMNOP"


@cache
def deck_of(size, traits):
    """The first traits are red, and the last is orange."""
    if not traits:
        return Deck("test", tuple(Card(f"c{n}", "text", f"Card {n}") for n in range(size)))
    colours = ["red"] * (size - 1) + ["orange"]
    cards = (Card(f"c{n}", "trait", f"Trait {n}", "A trait.", c) for n, c in enumerate(colours))
    return Deck("test", tuple(cards))


def key_of(name):
    return name.encode().ljust(32, b"\0")


def seat_of(player):
    """From "A", or "A:Owls" for a member of a team."""
    name, _, team = player.partition(":")
    return Seat(key_of(name), name, team)


class Party:
    def __init__(self, players, deck_size=40, **requested):
        settings = settle(requested)
        game = game_of(settings)
        deck = deck_of(deck_size, builtin_deck(game.deck).holds_traits)
        seats = tuple(map(seat_of, players))
        roster = Roster.of(seats, frozenset(seat.key for seat in seats))
        pool = as_pool(game.pool(settings, deck))
        genesis = Genesis.make(roster, [bytes(32)] * len(seats), settings, bytes(32), pool)
        self.dealer = Dealer.start(genesis, deck)
        self.drawn = 0

    @property
    def step(self):
        return self.dealer.step

    @property
    def kind(self):
        """An ask's kind, or else "deal", "pause" or "end"."""
        return self.step.kind if isinstance(self.step, Ask) else type(self.step).__name__.lower()

    @property
    def standing(self):
        return self.dealer.standing

    @property
    def scores(self):
        return self.standing.scores

    @property
    def result(self):
        return next(entry for entry in reversed(self.dealer.log) if isinstance(entry, Result))

    @property
    def notes(self):
        return [sentence(entry) for entry in self.dealer.log if isinstance(entry, Fact)]

    @property
    def present(self):
        roster = self.dealer.roster
        return [seat.name for seat in roster.seats if seat.key in roster.present]

    def tell(self, outcome):
        self.dealer = self.dealer.after(outcome)
        return self

    def deal(self, orange=False, lot=None, time_up=False):
        """The lot falls on the first seat, unless told otherwise."""
        assert isinstance(self.step, Deal) and self.dealer.table.cards_left > 0
        card = len(self.dealer.deck.cards) - 1 if orange else self.drawn
        self.drawn += 1
        seed = _seed_for(self.present.index(lot) if lot else 0, len(self.present))
        return self.tell(script.Drawn(card, seed, time_up))

    def answer(self, time_up=False, **picks):
        """Each pick is an option's number, or a pair of them. Those left out seal nothing."""
        assert picks.keys() <= self.step.asked
        sealed = {
            key_of(name): pick and bytes([pick] if isinstance(pick, int) else pick)
            for name, pick in picks.items()
        }
        assert all(pick is None or self.dealer.task.allows(pick) for pick in sealed.values())
        return self.tell(script.Picked(sealed, (), time_up))

    def all_say(self, pick, time_up=False):
        return self.answer(time_up, **dict.fromkeys(sorted(self.step.asked), pick))

    def swap(self, by):
        assert by in self.step.swappers
        return self.tell(script.Swapped(key_of(by)))

    def has_room(self, player):
        return self.dealer.has_room(self.dealer.roster, seat_of(player))

    def regroup(self, skip=(), back=(), leave=(), join=(), locked=False):
        roster, new = self.dealer.roster, tuple(map(seat_of, join))
        seats = tuple(seat for seat in roster.seats if seat.name not in tuple(leave)) + new
        present = roster.present.union(map(key_of, back), (seat.key for seat in new))
        present -= set(map(key_of, (*skip, *leave)))
        self.dealer = self.dealer.regrouped(Roster.of(seats, present), locked)
        return self

    def fork(self, stay):
        if isinstance(self.step, Ask):
            self.tell(script.Voided())
        seats = tuple(seat for seat in self.dealer.roster.seats if seat.name in tuple(stay))
        roster = Roster.of(seats, frozenset(seat.key for seat in seats), fork=True)
        self.dealer = self.dealer.regrouped(roster, False)
        return self


@cache
def _seed_for(position, players):
    seeds = (n.to_bytes(32) for n in range(1000))
    return next(seed for seed in seeds if uniform("lot", seed, players) == position)
