"""Joins a game to the protocol: keys become names, bytes become options, numbers become cards."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from lanplay.decks.builtin import borrows_a_name, builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.games import CHOICES, base, game_of, settle
from lanplay.games.base import Ask, Deal, End, Entry, Game, Option, Player, Settings, State, Table
from lanplay.games.log import Log
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.record.pool import chosen_cards, without_added
from lanplay.record.reasons import Reason, UnsoundGame
from lanplay.text import harmless, unlike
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
    FORKED = "Fork: the game went on with {who} alone, by their own choice."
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
        if seat.key not in players:
            # The same on every laptop, and so in no catalogue.
            requested = harmless(seat.name).strip() or "Someone"
            name = unlike(requested, (player.name for player in players.values()))
            players[seat.key] = Player(name, harmless(seat.team).strip())
    return players


def suits(game: Game, deck: Deck) -> bool:
    return deck.holds_traits == takes_traits(game)


def takes_traits(game: Game) -> bool:
    return builtin_deck(game.deck).holds_traits


@dataclass(frozen=True)
class Dealer:
    """A game's state, as the protocol's script. It also keeps what the audit will tell."""

    game: Game
    settings: Settings
    deck: Deck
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
    out_of_range: frozenset[bytes] = frozenset()
    # The ask whose picks are locked: it ends as it began, whoever comes or goes.
    locked: Ask | Deal | None = None
    redrawing: bool = False

    @staticmethod
    def start(genesis: Genesis, deck: Deck) -> "Dealer":
        game, settings, roster = game_of(genesis.settings), genesis.settings, genesis.roster
        players = players_of(roster.seats, {})
        table = _table(roster, players, genesis.pool.bit_count())
        if settle(settings) != settings or not suits(game, deck):
            raise UnsoundGame(Reason.UNKNOWN_SETTINGS)
        advice = game.advise(settings, table.seated, table.cards_left)
        shares = genesis.mix.shares
        plain_deck = without_added(deck, shares)
        added = as_pool(range(len(plain_deck.cards), len(deck.cards)))
        chosen = as_pool(chosen_cards(game, settings, plain_deck)) | added
        if (advice and advice.blocks) or genesis.pool & ~chosen:
            raise UnsoundGame(Reason.UNPLAYABLE)
        if genesis.version == 1 and settings.keys() & CHOICES.keys():
            raise UnsoundGame(Reason.SETTINGS_TOO_NEW)
        span = game.length(settings, len(roster.seats)) if shares else 0
        if added & ~genesis.pool or genesis.mix.span != span or not plain_deck.cards:
            raise UnsoundGame(Reason.ADDED_NOT_DUE)
        caveats = Log[Caveat]()
        if borrows_a_name(plain_deck):
            caveats = caveats.plus(Caveat(CaveatKind.DECK, others=_names(players, players)))
        state, left_out = game.start(settings, table), (chosen ^ genesis.pool).bit_count()
        by_whom = {players[share.key].name: share.cards for share in shares}
        seats = {seat.key: seat for seat in roster.seats}
        return Dealer(
            game, settings, deck, roster, players, seats, table, state, left_out, by_whom, caveats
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
            step.kind,
            frozenset(keys[name] for name in step.asked),
            bytes(option.number for option in step.options),
            len(step.questions),
            None if step.late is None else keys[step.late],
            frozenset(keys[name] for name in step.swappers),
        )

    @property
    def over(self) -> bool:
        return isinstance(self.step, End)

    @property
    def time_limit_s(self) -> int | None:
        return 60 * int(self.settings.get("minutes", 0)) or None

    @property
    def focus(self) -> bytes | None:
        return self.keys.get(self.standing.focus or "")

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

    def options(self, pick: bytes | None) -> tuple[Option, ...] | None:
        """What a pick for the open ask stands for."""
        if pick is None or self.task is None or not self.task.allows(pick) or not self._options:
            return None
        return tuple(map(self._options.__getitem__, pick))

    @cached_property
    def _options(self) -> dict[int, Option]:
        return {o.number: o for o in self.step.options} if isinstance(self.step, Ask) else {}

    def has_room(self, roster: Roster, seat: Seat) -> bool:
        # Even a game that takes no latecomers takes back a player for whom it waits.
        if seat.key in self.players and isinstance(self.step, base.Pause):
            return True
        players = players_of((*roster.seats, seat), self.players)
        seated = [players[each.key] for each in roster.seats]
        return not self.over and self.game.has_room(self.settings, seated, players[seat.key])

    def regrouped(self, roster: Roster, locked: bool) -> "Dealer":
        players = players_of(roster.seats, self.players)
        gone = () if roster.fork else sorted(self.roster.keys - roster.keys)
        dealer = replace(
            self,
            roster=roster,
            players=players,
            seats={**self.seats, **{seat.key: seat for seat in roster.seats}},
            table=_table(roster, players, self.table.cards_left),
            log=self.log.plus(*_comings_and_goings(self.roster, roster, players)),
            departures=self.departures.plus(*zip(gone, count(len(self.log)), strict=False)),
            locked=self.step if locked and isinstance(self.step, Ask | Deal) else None,
        )
        # An ending stands, whoever returns before it is signed.
        if self.over:
            return replace(dealer, table=self.table)
        return dealer if locked else dealer._told_of_regroup()

    def noted(self, incident: Incident) -> "Dealer":
        if isinstance(incident, script.Idle):
            return self._with_caveat(CaveatKind.IDLE_REGROUPS, (), self.roster.present)
        kind = CaveatKind.REDRAW if incident.what == DRAW else CaveatKind.PICK_DROPPED
        return self._with_caveat(kind, incident.owners, incident.stayers, incident.deal)

    def after(self, outcome: Outcome) -> "Dealer":
        dealer = self
        match outcome:
            case script.Drawn():
                dealer = self._drawn(outcome)
            case script.Spoiled(missing):
                note = TableSays.DRAW_SPOILED(who=tuple(map(self.name, missing)))
                dealer = self._with_caveat(CaveatKind.REDRAW, missing, self.roster.present)
                dealer = replace(dealer, log=self.log.plus(note))
            case script.Picked():
                dealer = self._picked(outcome)
            case script.Swapped(by):
                dealer = self._told(base.Swapped(self.name(by)))
            case script.Voided():
                dealer = self._voided()
                if self._has_put_aside(dealer):
                    dealer = dealer._with_caveat(CaveatKind.CARD_DROPPED, self.roster.present)
        dealer = replace(dealer, locked=None, redrawing=isinstance(outcome, script.Spoiled))
        return dealer._told_of_regroup() if self.locked else dealer

    def _drawn(self, drawn: script.Drawn) -> "Dealer":
        here = [p.name for p in self.table.seated if p.name in self.table.present]
        lot = here[uniform("lot", drawn.seed, len(here))]
        table = replace(self.table, cards_left=self.table.cards_left - 1)
        page = len(self.log) if self.step == Deal(waits=True) else self.page
        dealt = base.Dealt(self.deck.cards[drawn.card], lot, drawn.time_up)
        return replace(self, table=table, page=page)._told(dealt)

    def _voided(self) -> "Dealer":
        """Picks may have been seen, so a card that the rules would ask about again has none."""
        dealer = self._told(base.Voided())
        is_secret = not isinstance(self.step, Ask) or self.step.is_secret
        is_still_out = self.standing.card is not None and dealer.standing.card == self.standing.card
        if is_still_out and is_secret and self.roster.names_laptops:
            return dealer._told(base.Answered({}))
        return dealer

    def _picked(self, picked: script.Picked) -> "Dealer":
        picks, wrong = picked.picks, picked.out_of_range
        asked = self.task.asked if self.task else frozenset()
        passed = asked - picks.keys() - picked.left_out
        withheld = [key for key, pick in picks.items() if pick is None and key not in wrong]
        dealer = self
        for kind, keys in (CaveatKind.PASS, passed), (CaveatKind.PICK_WITHHELD, withheld):
            if keys:
                dealer = dealer._with_caveat(kind, keys, filter(None, [self.focus]), picked.deal)
        named = {p.name: self.options(picks[k]) for k, p in self.players.items() if k in picks}
        if left_out := self._with_teammates(_names(picked.left_out, self.players), named):
            note = TableSays.LEFT_OUT(n=len(left_out), who=left_out)
            dealer = replace(dealer, log=dealer.log.plus(note))
        if self.focus in picked.left_out:
            # The others' picks have nothing to be compared with.
            dealer = dealer._voided()
        else:
            counted = {name: pick for name, pick in named.items() if name not in left_out}
            answers = base.Answered(counted, picked.time_up)
            dealer = dealer._told(answers, _names(passed, self.players))
        if not wrong:
            return dealer
        notes = (TableSays.IMPOSSIBLE_PICK(who=self.name(key)) for key in wrong)
        cheats = self.out_of_range.union(wrong)
        return replace(dealer, log=dealer.log.plus(*notes), out_of_range=cheats)

    def _with_teammates(self, left_out: tuple[str, ...], sealed: Container[str]) -> tuple[str, ...]:
        """A pair's picks go together, or leaving one out would choose between them."""
        teammates = (self.standing.teammates.get(name) for name in left_out)
        return (*left_out, *(name for name in teammates if name and name in sealed))

    def _told(self, event: base.Event, passed: tuple[str, ...] = ()) -> "Dealer":
        state = self.state.after(event, self.table)
        news = state.log[len(self.state.log) :]
        played = [entry.card for entry in news if isinstance(entry, base.Result)]
        if passed and played:
            news = tuple(e if isinstance(e, Fact) else replace(e, passed=passed) for e in news)
        elif passed:
            news = (TableSays.PASSED(n=len(passed), who=passed), *news)
        return replace(
            self,
            state=state,
            log=self.log.plus(*news),
            results=self.results + len(played),
            last_played=played[-1] if played else self.last_played,
        )

    def _told_of_regroup(self) -> "Dealer":
        """A focus player who keeps their seat gets another card for the one that they miss."""
        dealer = self._told(base.Regrouped())
        if self._has_put_aside(dealer) and (focus := self.focus) and focus in self.roster.keys:
            return dealer._with_caveat(CaveatKind.CARD_DROPPED, [focus])
        return dealer

    def _has_put_aside(self, after: "Dealer") -> bool:
        return self.standing.card not in (None, self.last_played, after.standing.card)

    def _with_caveat(
        self,
        kind: CaveatKind,
        subjects: Iterable[bytes],
        others: Iterable[bytes] = (),
        deal: bytes = b"",
    ) -> "Dealer":
        names = _names(subjects, self.players), _names(others, self.players)
        caveat = Caveat(kind, self._card_number(), *names, deal)
        return replace(self, caveats=self.caveats.plus(caveat))

    def _card_number(self) -> int | None:
        """Of the card in play, or the one being drawn. Only cards with a result use a number up."""
        card = self.standing.card
        if card is None and isinstance(self.step, Ask | End):
            return None
        return self.results if card is not None and card == self.last_played else self.results + 1


def _names(keys: Iterable[bytes], players: Mapping[bytes, Player]) -> tuple[str, ...]:
    """In the order in which they were first seated."""
    wanted = set(keys)
    return tuple(player.name for key, player in players.items() if key in wanted)


def _table(roster: Roster, players: Mapping[bytes, Player], cards_left: int) -> Table:
    seated = tuple(players[seat.key] for seat in roster.seats)
    return Table(seated, frozenset(players[key].name for key in roster.present), cards_left)


def _comings_and_goings(old: Roster, new: Roster, players: Mapping[bytes, Player]) -> list[Fact]:
    """Departures come first. Votes are outside the chain, so it can't tell why a seat was freed."""
    if new.fork:
        return [TableSays.FORKED(who=tuple(players[seat.key].name for seat in new.seats))]

    def told(says: TableSays, keys: Iterable[bytes]) -> list[Fact]:
        return [says(who=players[key].name) for key in sorted(keys)]

    return [
        *told(TableSays.UNSEATED, old.keys - new.keys),
        *(_arrival(key, new, players) for key in sorted(new.keys - old.keys)),
        *told(TableSays.SKIPPED, (old.present - new.present) & new.keys),
        *told(TableSays.BACK, (new.present - old.present) & old.keys),
    ]


def _arrival(key: bytes, roster: Roster, players: Mapping[bytes, Player]) -> Fact:
    """The room must be able to tell a guest from one more laptop with a vote."""
    laptop = roster.laptops[key]
    if laptop != key and laptop in players:
        return TableSays.JOINED_ON_A_LAPTOP(who=players[key].name, owner=players[laptop].name)
    return TableSays.JOINED(who=players[key].name)
