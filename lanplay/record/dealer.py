"""Joins a game's rules to the protocol.

The protocol knows keys, bytes and card numbers, and no rules. A game knows names, options and
cards, and no keys. The `Dealer` translates between them, as the protocol's `Script`:

- `task` says which round comes next, by putting the game's `step` in the protocol's terms.
- `after` takes that round's outcome, and tells it to the game as an event.
- `regrouped` takes a change of roster, and `noted` takes what such a change did to a round.

A dealer never changes. Each of those calls gives a new one, which the new position holds, so going
back to an earlier wave needs no undoing. Besides the game's state, it gathers what the players and
the audit will be told: a log in which the table's comings and goings stand between the game's own
entries, and the caveats.
"""

from collections.abc import Container, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from lanplay.decks.builtin import borrows_a_name, builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.games import CHOICES, base, game_of, settle
from lanplay.games.base import Ask, Deal, End, Entry, Game, Option, Player, Settings, State, Table
from lanplay.games.log import Log
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.record.pool import chosen_cards, without_added
from lanplay.record.reasons import Reason, UnsoundGame
from lanplay.text import harmless, likeness, unlike
from lanplay_protocol import script
from lanplay_protocol.crypto import uniform
from lanplay_protocol.genesis import Genesis, as_pool
from lanplay_protocol.roster import Roster, Seat
from lanplay_protocol.script import DRAW, Incident, Outcome, Task


class TableSays(Phrasebook):
    """What happens to a table, whatever its game."""

    JOINED = "{who} joined."
    JOINED_ON_A_LAPTOP = "{who} joined, on {owner}'s laptop."
    SKIPPED = "{who} was skipped."
    BACK = "{who} is back."
    UNSEATED = "{who} was removed, or left."
    LEFT = "{who} left."
    REMOVED = "{who} was removed by a vote."
    FORKED = "The table split: {who} chose to go on alone."
    DRAW_SPOILED = "The draw was missing {who}'s part, so it ran again."
    PASSED = "{who} passed.", "{who} passed."
    LEFT_OUT = "The sealed pick of {who} was left out.", "The sealed picks of {who} were left out."
    IMPOSSIBLE_PICK = "{who} sealed an impossible pick."


def players_of(seats: tuple[Seat, ...], known: Mapping[bytes, Player]) -> Mapping[bytes, Player]:
    """Adds the new seats, under names that nobody at the table has had."""
    if all(seat.key in known for seat in seats):
        return known
    players = dict(known)
    for seat in seats:
        if seat.key in players:
            continue
        taken = [player.name for player in players.values()]
        team = harmless(seat.team).strip()
        players[seat.key] = Player(unlike(visible_name(seat), taken), team)
    return players


def visible_name(seat: Seat) -> str:
    name = harmless(seat.name).strip()
    # The same on every laptop, and so in no catalogue.
    return name if likeness(name) else "Someone"


def suits(game: Game, deck: Deck) -> bool:
    return deck.holds_traits == takes_traits(game)


def is_for(game: Game, card: Card) -> bool:
    return (card.kind == "trait") == takes_traits(game)


def takes_traits(game: Game) -> bool:
    return builtin_deck(game.deck).holds_traits


@dataclass(frozen=True)
class Dealer:
    """A game's state, as the protocol's script. It also keeps what the audit will tell."""

    game: Game
    settings: Settings
    # None if a player's own takes the place of the built-in one.
    deck: Deck | None
    deck_owner: str | None
    # The table's own cards, by their places. An audit knows only those that were drawn.
    private: Mapping[int, Card] = field(repr=False)
    roster: Roster
    # Everyone who was ever seated.
    players: Mapping[bytes, Player]
    # Their seats, as they last held them.
    seats: Mapping[bytes, Seat]
    table: Table
    state: State
    # Cards that the settings choose, but that the lobby took out of the pool as seen.
    left_out: int
    # How many cards each player added to the deck.
    added: Mapping[str, int]
    caveats: Log[Caveat]
    # The game's own log, with what happened to the table in between.
    log: Log[Entry] = field(default_factory=Log)
    # Where the log stood when the table last went on to a new card.
    page: int = 0
    # Who lost their seat, and where the log says so.
    departures: Log[tuple[bytes, int]] = field(default_factory=Log)
    # How many results the log holds, and the card of the last.
    results: int = 0
    last_played: Card | None = None
    # Who has sealed a pick that wasn't on offer.
    out_of_range: frozenset[bytes] = frozenset()
    # The ask whose picks are locked: it ends as it began, whoever comes or goes.
    locked: Ask | Deal | None = None
    # The last draw was spoiled, so this one goes ahead without asking the people again.
    redrawing: bool = False

    @staticmethod
    def start(
        genesis: Genesis, deck: Deck | None, private: Mapping[bytes, Card] | None = None
    ) -> "Dealer":
        """Raises UnsoundGame for a genesis that no honest lobby would have agreed on.

        `private` has the table's own cards by their hashes, as far as they are known.
        """
        settings = genesis.settings
        roster = genesis.roster
        game = game_of(settings)
        placed = _placed(genesis, deck, private or {})
        are_for_this_game = all(is_for(game, card) for card in placed.values())
        if settle(settings) != settings or not are_for_this_game:
            raise UnsoundGame(Reason.UNKNOWN_SETTINGS)
        if deck is not None and not suits(game, deck):
            raise UnsoundGame(Reason.UNKNOWN_SETTINGS)

        players = players_of(roster.seats, {})
        table = _table(roster, players, genesis.pool.bit_count())
        plain_deck = deck
        if deck is not None and not genesis.is_current:
            plain_deck = without_added(deck, genesis.mix.shares)
        brought = _brought(genesis, plain_deck)
        chosen = chosen_cards(game, settings, plain_deck) if plain_deck else ()
        allowed = as_pool(chosen) | brought
        _check_playable(genesis, game, table, allowed)
        _check_brought_cards(genesis, game, plain_deck, brought)

        owner = genesis.private.deck_owner
        caveats = Log[Caveat]()
        if plain_deck and borrows_a_name(plain_deck):
            caveats = caveats.plus(Caveat(CaveatKind.DECK, others=_names(players, players)))
        return Dealer(
            game=game,
            settings=settings,
            deck=deck,
            deck_owner=None if owner is None else players[owner].name,
            private=placed,
            roster=roster,
            players=players,
            seats={seat.key: seat for seat in roster.seats},
            table=table,
            state=game.start(settings, table),
            left_out=(allowed & ~genesis.pool).bit_count(),
            added={players[share.key].name: share.cards for share in genesis.mix.shares},
            caveats=caveats,
        )

    @cached_property
    def step(self) -> base.Step:
        return self.locked or self.state.step(self.table)

    @cached_property
    def standing(self) -> base.Standing:
        return self.state.standing(self.table)

    @property
    def keys(self) -> dict[str, bytes]:
        return {player.name: key for key, player in self.players.items()}

    @cached_property
    def task(self) -> Task | None:
        step = self.step
        if isinstance(step, Deal):
            return Task(DRAW, self.roster.present, waits=step.waits and not self.redrawing)
        if not isinstance(step, Ask):
            return None
        keys = self.keys
        return Task(
            what=step.kind,
            asked=frozenset(keys[name] for name in step.asked),
            choices=bytes(option.number for option in step.options),
            size=len(step.questions),
            late=None if step.late is None else keys[step.late],
            swappers=frozenset(keys[name] for name in step.swappers),
        )

    @property
    def over(self) -> bool:
        return isinstance(self.step, End)

    @property
    def time_limit_s(self) -> int | None:
        minutes = int(self.settings.get("minutes", 0))
        return 60 * minutes if minutes else None

    @property
    def focus(self) -> bytes | None:
        name = self.standing.focus
        return self.keys.get(name) if name else None

    @property
    def shared(self) -> dict[str, list[str]]:
        """For each laptop that has seated several people, the first of them and the rest."""
        people = [seat for seat in self.seats.values() if not seat.bot]
        owners = [seat for seat in people if seat.owner is None]
        guests = [seat for seat in people if seat.owner is not None]
        laptops: dict[bytes, list[str]] = {}
        for seat in (*owners, *guests):
            laptops.setdefault(seat.laptop, []).append(self.name(seat.key))
        return {first: rest for first, *rest in laptops.values() if rest}

    def name(self, key: bytes) -> str:
        return self.players[key].name

    def card_at(self, place: int) -> Card:
        """Raises UnsoundGame for one of the table's own that we don't hold."""
        if self.deck is not None and place < len(self.deck.cards):
            return self.deck.cards[place]
        if place not in self.private:
            raise UnsoundGame(Reason.CARD_MISSING)
        return self.private[place]

    def options(self, pick: bytes | None) -> tuple[Option, ...] | None:
        """What a pick for the open ask stands for. None if it is no answer to that."""
        if pick is None or self.task is None or not self._options:
            return None
        if not self.task.allows(pick):
            return None
        return tuple(self._options[number] for number in pick)

    @cached_property
    def _options(self) -> dict[int, Option]:
        if not isinstance(self.step, Ask):
            return {}
        return {option.number: option for option in self.step.options}

    def has_room(self, roster: Roster, seat: Seat) -> bool:
        # Even a game that takes no latecomers takes back a player for whom it waits.
        if seat.key in self.players and isinstance(self.step, base.Pause):
            return True
        if self.over:
            return False
        players = players_of((*roster.seats, seat), self.players)
        seated = [players[each.key] for each in roster.seats]
        return self.game.has_room(self.settings, seated, players[seat.key])

    def regrouped(self, roster: Roster, locked: bool) -> "Dealer":
        """If the open round is locked, the game hears of the change only when that round ends."""
        players = players_of(roster.seats, self.players)
        seats = {seat.key: seat for seat in roster.seats}
        locked_step = None
        if locked and isinstance(self.step, Ask | Deal):
            locked_step = self.step
        dealer = replace(
            self,
            roster=roster,
            players=players,
            seats={**self.seats, **seats},
            table=_table(roster, players, self.table.cards_left),
            log=self.log.plus(*_comings_and_goings(self.roster, roster, players)),
            departures=self.departures.plus(*self._departures_for(roster)),
            locked=locked_step,
        )
        # An ending stands, whoever returns before it is signed.
        if self.over:
            return replace(dealer, table=self.table)
        if locked:
            return dealer
        return dealer._told_of_regroup()

    def _departures_for(self, roster: Roster) -> list[tuple[bytes, int]]:
        """Who loses their seat, each with the place that `_comings_and_goings` takes in the log."""
        if roster.fork:
            return []
        gone = sorted(self.roster.keys - roster.keys)
        return [(key, place) for place, key in enumerate(gone, start=len(self.log))]

    def noted(self, incident: Incident) -> "Dealer":
        if isinstance(incident, script.Idle):
            return self._with_caveat(CaveatKind.IDLE_REGROUPS, (), self.roster.present)
        kind = CaveatKind.REDRAW if incident.what == DRAW else CaveatKind.PICK_DROPPED
        return self._with_caveat(kind, incident.owners, incident.stayers, incident.deal)

    def after(self, outcome: Outcome) -> "Dealer":
        match outcome:
            case script.Drawn():
                dealer = self._drawn(outcome)
            case script.Spoiled(missing):
                dealer = self._with_caveat(CaveatKind.REDRAW, missing, self.roster.present)
                dealer = dealer._logged(TableSays.DRAW_SPOILED(who=tuple(map(self.name, missing))))
            case script.Picked():
                dealer = self._picked(outcome)
            case script.Swapped(by):
                dealer = self._told(base.Swapped(self.name(by)))
            case script.Voided():
                dealer = self._voided()
                if self._has_put_aside(dealer):
                    dealer = dealer._with_caveat(CaveatKind.CARD_DROPPED, self.roster.present)
        dealer = replace(dealer, locked=None, redrawing=isinstance(outcome, script.Spoiled))
        if self.locked:
            # The roster changed during this round, and the game hasn't heard of it yet.
            return dealer._told_of_regroup()
        return dealer

    def _drawn(self, drawn: script.Drawn) -> "Dealer":
        here = [player.name for player in self.table.seated if player.name in self.table.present]
        lot = here[uniform("lot", drawn.seed, len(here))]
        table = replace(self.table, cards_left=self.table.cards_left - 1)
        turns_the_page = self.step == Deal(waits=True)
        page = len(self.log) if turns_the_page else self.page
        dealt = base.Dealt(self.card_at(drawn.card), lot, drawn.time_up)
        return replace(self, table=table, page=page)._told(dealt)

    def _voided(self) -> "Dealer":
        """Drops the open round.

        Its picks may have been seen, so nobody may pick for that card again. If the rules would
        ask again, they are told that nobody answered. Games from before laptops were named did ask.
        """
        dealer = self._told(base.Voided())
        card = self.standing.card
        is_still_out = card is not None and dealer.standing.card == card
        is_secret = not isinstance(self.step, Ask) or self.step.is_secret
        if is_still_out and is_secret and self.roster.names_laptops:
            return dealer._told(base.Answered({}))
        return dealer

    def _picked(self, picked: script.Picked) -> "Dealer":
        asked = self.task.asked if self.task else frozenset()
        passed = asked - picked.picks.keys() - picked.left_out
        dealer = self._with_caveats_on_picks(picked, passed)

        answers = {
            player.name: self.options(picked.picks[key])
            for key, player in self.players.items()
            if key in picked.picks
        }
        left_out = self._with_teammates(_names(picked.left_out, self.players), answers)
        if left_out:
            dealer = dealer._logged(TableSays.LEFT_OUT(n=len(left_out), who=left_out))

        if self.focus in picked.left_out:
            # The others' picks have nothing to be compared with.
            dealer = dealer._voided()
        else:
            counted = {name: pick for name, pick in answers.items() if name not in left_out}
            answered = base.Answered(counted, picked.time_up)
            dealer = dealer._told(answered, passed=_names(passed, self.players))

        for key in picked.out_of_range:
            dealer = dealer._logged(TableSays.IMPOSSIBLE_PICK(who=self.name(key)))
            dealer = replace(dealer, out_of_range=dealer.out_of_range | {key})
        return dealer

    def _with_caveats_on_picks(self, picked: script.Picked, passed: Set[bytes]) -> "Dealer":
        """A pick that is out of range gets none, since that is an offence and more than a doubt."""
        unopened = [key for key, pick in picked.picks.items() if pick is None]
        withheld = [key for key in unopened if key not in picked.out_of_range]
        focus = self.focus
        affected = [focus] if focus else []
        dealer = self
        if passed:
            dealer = dealer._with_caveat(CaveatKind.PASS, passed, affected, picked.deal)
        if withheld:
            dealer = dealer._with_caveat(CaveatKind.PICK_WITHHELD, withheld, affected, picked.deal)
        return dealer

    def _with_teammates(self, left_out: tuple[str, ...], sealed: Container[str]) -> tuple[str, ...]:
        """A pair's picks go together, or leaving one out would choose between them."""
        names = list(left_out)
        for name in left_out:
            teammate = self.standing.teammates.get(name)
            if teammate and teammate in sealed:
                names.append(teammate)
        return tuple(names)

    def _told(self, event: base.Event, passed: tuple[str, ...] = ()) -> "Dealer":
        """Lets the game take the event, and copies what it logs for that into our own log."""
        state = self.state.after(event, self.table)
        news = state.log[len(self.state.log) :]
        played = [entry.card for entry in news if isinstance(entry, base.Result)]
        if passed:
            news = _telling_of_passes(news, passed)
        return replace(
            self,
            state=state,
            log=self.log.plus(*news),
            results=self.results + len(played),
            last_played=played[-1] if played else self.last_played,
        )

    def _told_of_regroup(self) -> "Dealer":
        """If the focus player's card is put aside and they keep their seat, that is a caveat.

        They will get another card for it, so being skipped is a way to be rid of one.
        """
        dealer = self._told(base.Regrouped())
        focus = self.focus
        if focus and focus in self.roster.keys and self._has_put_aside(dealer):
            return dealer._with_caveat(CaveatKind.CARD_DROPPED, [focus])
        return dealer

    def _has_put_aside(self, after: "Dealer") -> bool:
        """Whether a card is out, with no result yet, that `after` no longer has out."""
        card = self.standing.card
        is_unplayed = card is not None and card != self.last_played
        return is_unplayed and after.standing.card != card

    def _logged(self, fact: Fact) -> "Dealer":
        return replace(self, log=self.log.plus(fact))

    def _with_caveat(
        self,
        kind: CaveatKind,
        subjects: Iterable[bytes],
        others: Iterable[bytes] = (),
        deal: bytes = b"",
    ) -> "Dealer":
        caveat = Caveat(
            kind=kind,
            card=self._card_number(),
            subjects=_names(subjects, self.players),
            others=_names(others, self.players),
            deal=deal,
        )
        return replace(self, caveats=self.caveats.plus(caveat))

    def _card_number(self) -> int | None:
        """Of the card in play, or the one being drawn. Only cards with a result use a number up."""
        card = self.standing.card
        is_about_no_card = card is None and isinstance(self.step, Ask | End)
        if is_about_no_card:
            return None
        has_its_result = card is not None and card == self.last_played
        if has_its_result:
            return self.results
        return self.results + 1


def _check_playable(genesis: Genesis, game: Game, table: Table, allowed: int) -> None:
    """`allowed` is the largest pool that the settings permit."""
    advice = game.advise(genesis.settings, table.seated, table.cards_left)
    is_blocked = advice is not None and advice.blocks
    forbidden_cards = genesis.pool & ~allowed
    if is_blocked or forbidden_cards:
        raise UnsoundGame(Reason.UNPLAYABLE)
    leaves_cards_out = any(name in genesis.settings for name in CHOICES)
    if genesis.version == 1 and leaves_cards_out:
        raise UnsoundGame(Reason.SETTINGS_TOO_NEW)


def _placed(genesis: Genesis, deck: Deck | None, private: Mapping[bytes, Card]) -> dict[int, Card]:
    first = len(deck.cards) if deck else 0
    places = enumerate(genesis.private.hashes, start=first)
    return {place: private[digest] for place, digest in places if digest in private}


def _brought(genesis: Genesis, plain_deck: Deck | None) -> int:
    """The cards that follow the deck's, as a pool."""
    first = len(plain_deck.cards) if plain_deck else 0
    count = len(genesis.private.hashes) if genesis.is_current else genesis.mix.added
    return as_pool(range(first, first + count))


def _check_brought_cards(
    genesis: Genesis, game: Game, plain_deck: Deck | None, brought: int
) -> None:
    """All must be in the pool, and the added ones be spread over exactly the game's length."""
    span = 0
    if genesis.mix.shares:
        span = game.length(genesis.settings, len(genesis.roster.seats))
    missing_cards = brought & ~genesis.pool
    is_all_added = plain_deck is not None and not plain_deck.cards
    if missing_cards or genesis.mix.span != span or is_all_added:
        raise UnsoundGame(Reason.ADDED_NOT_DUE)


def _telling_of_passes(news: tuple[Entry, ...], passed: tuple[str, ...]) -> tuple[Entry, ...]:
    """A result names those who passed. If the round brought no result, a fact does."""
    if all(isinstance(entry, Fact) for entry in news):
        return (TableSays.PASSED(n=len(passed), who=passed), *news)
    entries = []
    for entry in news:
        if isinstance(entry, base.Result):
            entry = replace(entry, passed=passed)
        entries.append(entry)
    return tuple(entries)


def _names(keys: Iterable[bytes], players: Mapping[bytes, Player]) -> tuple[str, ...]:
    """In the order in which they were first seated."""
    wanted = set(keys)
    return tuple(player.name for key, player in players.items() if key in wanted)


def _table(roster: Roster, players: Mapping[bytes, Player], cards_left: int) -> Table:
    seated = tuple(players[seat.key] for seat in roster.seats)
    present = frozenset(players[key].name for key in roster.present)
    return Table(seated, present, cards_left)


def _comings_and_goings(old: Roster, new: Roster, players: Mapping[bytes, Player]) -> list[Fact]:
    """Departures come first. Votes are outside the chain, so it can't tell why a seat was freed."""
    if new.fork:
        return [TableSays.FORKED(who=tuple(players[seat.key].name for seat in new.seats))]

    def told(says: TableSays, keys: Iterable[bytes]) -> list[Fact]:
        return [says(who=players[key].name) for key in sorted(keys)]

    unseated = old.keys - new.keys
    arrived = new.keys - old.keys
    skipped = (old.present - new.present) - unseated
    back = (new.present - old.present) - arrived
    return [
        *told(TableSays.UNSEATED, unseated),
        *(_arrival(key, new, players) for key in sorted(arrived)),
        *told(TableSays.SKIPPED, skipped),
        *told(TableSays.BACK, back),
    ]


def _arrival(key: bytes, roster: Roster, players: Mapping[bytes, Player]) -> Fact:
    """The room must be able to tell a guest from one more laptop with a vote."""
    laptop = roster.laptops[key]
    if laptop != key and laptop in players:
        return TableSays.JOINED_ON_A_LAPTOP(who=players[key].name, owner=players[laptop].name)
    return TableSays.JOINED(who=players[key].name)
