"""Joins a game's rules to the protocol.

The protocol knows keys, bytes and the places of cards, and no rules. A game knows names, options
and cards, and no keys. The `Dealer` translates between them, as the protocol's `Script`:

- `task` says which round comes next, by putting the game's `step` in the protocol's terms.
- `after` takes that round's outcome, and tells it to the game as an event.
- `regrouped` takes a change of roster, and `noted` takes what such a change did to a round.

A dealer never changes. Each of those calls gives a new one, which the new position holds, so going
back to an earlier wave needs no undoing. Besides the game's state, it gathers what the players and
the audit will be told: a log in which the table's comings and goings stand between the game's own
entries, and the caveats.

Two names meet here. The game's `Deal` is a step that asks for a card. The protocol's `deal` is the
hash of the wave that ended the last round, which tells one round from another.

`set_up` checks the genesis, `players` names the seats, and `table_news` has the log's other facts.
"""

from collections.abc import Container, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from lanplay.decks.builtin import borrows_a_name
from lanplay.decks.cards import Card, Deck
from lanplay.games import base, game_of
from lanplay.games.base import Ask, Deal, End, Entry, Game, Option, Player, Settings, State, Table
from lanplay.games.log import Log
from lanplay.i18n.facts import Fact
from lanplay.record import set_up
from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.record.players import names_of, players_of, table_of
from lanplay.record.reasons import Reason, UnsoundGame
from lanplay.record.table_news import TableSays, comings_and_goings, with_passes
from lanplay_protocol import script
from lanplay_protocol.crypto import uniform
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.roster import Roster, Seat
from lanplay_protocol.script import DRAW, Incident, Outcome, Task


@dataclass(frozen=True)
class Dealer:
    """A game's state, as the protocol's script. It also keeps what the audit will tell."""

    game: Game
    settings: Settings
    # None if a player's own takes the place of the built-in one.
    deck: Deck | None
    deck_owner: str | None
    # The cards that players brought, by their places. An audit knows only those that were drawn.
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
    card_starts_at: int = 0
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
        genesis: Genesis, deck: Deck | None, by_hash: Mapping[bytes, Card] | None = None
    ) -> "Dealer":
        """Raises UnsoundGame for a genesis that no honest lobby would have agreed on.

        `by_hash` has the cards that players brought, as far as they are known.
        """
        settings = genesis.settings
        roster = genesis.roster
        game = game_of(settings)
        placed = set_up.by_place(genesis, deck, by_hash or {})
        set_up.check_settings(genesis, game, deck, placed.values())

        players = players_of(roster.seats, {})
        table = table_of(roster, players, genesis.pool.bit_count())
        plain_deck = set_up.plain_deck_of(genesis, deck)
        allowed = set_up.allowed_pool(genesis, game, plain_deck)
        set_up.check_playable(genesis, game, table, allowed)
        set_up.check_brought_cards(genesis, game, plain_deck)

        deck_owner = None
        if genesis.private.deck_owner is not None:
            deck_owner = players[genesis.private.deck_owner].name
        caveats = Log[Caveat]()
        if plain_deck and borrows_a_name(plain_deck):
            caveats = caveats.plus(Caveat(CaveatKind.DECK, others=names_of(players, players)))
        return Dealer(
            game=game,
            settings=settings,
            deck=deck,
            deck_owner=deck_owner,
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
        late = None
        if step.late is not None:
            late = keys[step.late]
        return Task(
            what=step.kind,
            asked=frozenset(keys[name] for name in step.asked),
            choices=bytes(option.number for option in step.options),
            size=len(step.questions),
            late=late,
            swappers=frozenset(keys[name] for name in step.swappers),
        )

    @property
    def over(self) -> bool:
        return isinstance(self.step, End)

    @property
    def time_limit_s(self) -> int | None:
        minutes = int(self.settings.get("minutes", 0))
        if not minutes:
            return None
        return 60 * minutes

    @property
    def focus(self) -> bytes | None:
        name = self.standing.focus
        if not name:
            return None
        return self.keys.get(name)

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
        """Raises UnsoundGame if it is one of the table's own cards, and we don't hold it."""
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
            table=table_of(roster, players, self.table.cards_left),
            log=self.log.plus(*comings_and_goings(self.roster, roster, players)),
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
        """Who loses their seat, each with the place that `comings_and_goings` takes in the log."""
        if roster.fork:
            return []
        gone = sorted(self.roster.keys - roster.keys)
        return [(key, place) for place, key in enumerate(gone, start=len(self.log))]

    def noted(self, incident: Incident) -> "Dealer":
        if isinstance(incident, script.Idle):
            return self._with_caveat(CaveatKind.IDLE_REGROUPS, (), self.roster.present)
        if incident.what == DRAW:
            kind = CaveatKind.REDRAW
        else:
            kind = CaveatKind.PICK_DROPPED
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
        card_starts_at = self.card_starts_at
        has_waited_for_the_table = self.step == Deal(waits=True)
        if has_waited_for_the_table:
            card_starts_at = len(self.log)
        dealt = base.Dealt(self.card_at(drawn.place), lot, drawn.time_up)
        return replace(self, table=table, card_starts_at=card_starts_at)._told(dealt)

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
        passed = self._who_passed(picked)
        dealer = self._with_caveats_on_picks(picked, passed)

        answers = {
            player.name: self.options(picked.picks[key])
            for key, player in self.players.items()
            if key in picked.picks
        }
        left_out = self._with_teammates(names_of(picked.left_out, self.players), answers)
        if left_out:
            dealer = dealer._logged(TableSays.LEFT_OUT(n=len(left_out), who=left_out))

        if self.focus in picked.left_out:
            # The others' picks have nothing to be compared with.
            dealer = dealer._voided()
        else:
            counted = {name: pick for name, pick in answers.items() if name not in left_out}
            answered = base.Answered(counted, picked.time_up)
            dealer = dealer._told(answered, passed=names_of(passed, self.players))

        for key in picked.out_of_range:
            dealer = dealer._logged(TableSays.IMPOSSIBLE_PICK(who=self.name(key)))
            dealer = replace(dealer, out_of_range=dealer.out_of_range | {key})
        return dealer

    def _who_passed(self, picked: script.Picked) -> frozenset[bytes]:
        """Those who were asked, and sealed nothing."""
        if self.task is None:
            return frozenset()
        return self.task.asked - picked.picks.keys() - picked.left_out

    def _with_caveats_on_picks(self, picked: script.Picked, passed: Set[bytes]) -> "Dealer":
        """A pick that is out of range gets none, since that is an offence and more than a doubt."""
        unopened = [key for key, pick in picked.picks.items() if pick is None]
        withheld = [key for key in unopened if key not in picked.out_of_range]
        affected = []
        if self.focus:
            affected.append(self.focus)
        dealer = self
        if passed:
            dealer = dealer._with_caveat(CaveatKind.PASS, passed, affected, picked.deal)
        if withheld:
            dealer = dealer._with_caveat(CaveatKind.PICK_WITHHELD, withheld, affected, picked.deal)
        return dealer

    def _with_teammates(self, left_out: tuple[str, ...], sealed: Container[str]) -> tuple[str, ...]:
        """Adds each teammate who has sealed a pick.

        A pair's picks go together, since leaving one out would choose between them.
        """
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
        results = self.results
        last_played = self.last_played
        for entry in news:
            if isinstance(entry, base.Result):
                results += 1
                last_played = entry.card
        if passed:
            news = with_passes(news, passed)
        return replace(
            self, state=state, log=self.log.plus(*news), results=results, last_played=last_played
        )

    def _told_of_regroup(self) -> "Dealer":
        """Tells the game that the roster has changed.

        If that puts the focus player's card aside and they keep their seat, it is a caveat. They
        will get another card for it, so being skipped is a way to be rid of one.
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
            subjects=names_of(subjects, self.players),
            others=names_of(others, self.players),
            deal=deal,
        )
        return replace(self, caveats=self.caveats.plus(caveat))

    def _card_number(self) -> int | None:
        """The number of the card that is in play, or being drawn.

        Only a card with a result uses its number up.
        """
        card = self.standing.card
        is_about_no_card = card is None and isinstance(self.step, Ask | End)
        if is_about_no_card:
            return None
        has_its_result = card is not None and card == self.last_played
        if has_its_result:
            return self.results
        return self.results + 1
