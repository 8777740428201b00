"""A game signed wave by wave, with every player's key in one place and nothing left to chance.

Keys, nonces and secrets are hashes of fixed texts, so a game has the same bytes on every run.
A method whose name is a plural, such as `commits`, only signs a wave. Its singular also adds that
wave to the game, and returns the table, so that a game reads as a chain:

    Table().play().commit(Cy=b"\\2").lock().reveal().finish()
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256

from lanplay.decks.cards import Card, Deck, Photo
from lanplay.decks.wire import pack_deck
from lanplay.games import game_of, settle
from lanplay.games.base import Settings
from lanplay.record.dealer import Dealer
from lanplay.record.pool import chosen_cards
from lanplay.record.private_cards import content_of
from lanplay_protocol.codec import pack
from lanplay_protocol.crypto import SECRET_BYTES, Identity, commitment
from lanplay_protocol.genesis import Genesis, PrivateList, as_pool, blob_hash, cards_in
from lanplay_protocol.messages import Kind, Message, Wave, sign_message, sign_wish
from lanplay_protocol.mix import Mix, Share
from lanplay_protocol.position import Position
from lanplay_protocol.private import PrivateCard, pack_parcel
from lanplay_protocol.roster import Roster, Seat, epoch_number
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from lanplay_protocol.transcript import private_card_drawn_at

TRIO = ("Ada", "Bo", "Cy")
BOT = "Pixel"
# Whose laptop each guest and the bot play on.
OWNERS = {"Gus": "Ada", "Hal": "Ada", BOT: "Bo"}
ONE_CARD: Settings = {"cards": 1, "target": 1}
DUO: Settings = {"game": "orangino", "variant": "duo", "cards": 1}
_TEXTS = ("Always late", "Café au lait", "One more song", "Brings snacks")
TEXTS = Deck("texts", tuple(Card(f"own-{n}", "text", text) for n, text in enumerate(_TEXTS)))
TRAITS = Deck("traits", tuple(Card(f"own-{n}", "trait", f"T{n}", "Is.", "red") for n in range(6)))
PHOTO = Card("own-2", "picture", "Our cat", photo=Photo(2, 3, bytes(range(18))))
# The indices 0, 1, 1, 0 as zlib's "stored" block, since compressors differ in their bytes.
_STORED_PIXELS = bytes.fromhex("7801 010400fbff 00010100 00090003")
PHOTOS = Deck("photos", (TEXTS.cards[0], PHOTO))
SHARP_PHOTO = Card("own-3", "picture", "", photo=Photo(2, 2, _STORED_PIXELS, bytes(range(6))))
_MOST_ROUNDS = 100
# The kinds of record in a transcript.
_HEADER, _WAVE, _PROOF, _DRAWN_CARD = range(4)


def fixed_bytes(text: str) -> bytes:
    return sha256(text.encode()).digest()


@cache
def identity(name: str) -> Identity:
    return Identity(fixed_bytes(name))


def key_of(name: str) -> bytes:
    return identity(name).key


def roster_of(seated: Iterable[str], absent: Sequence[str] = (), fork: bool = False) -> Roster:
    seats = tuple(map(_seat_of, seated))
    return Roster.of(seats, {seat.key for seat in seats if seat.name not in absent}, fork)


def _seat_of(name: str) -> Seat:
    if name not in OWNERS:
        return Seat(key_of(name), name)
    return Seat(key_of(name), name, bot=name == BOT, owner=key_of(OWNERS[name]))


def _default_deck(requested: Settings) -> Deck:
    if requested.get("game") == "orangino":
        return TRAITS
    return TEXTS


def _private_list(cards: Sequence[PrivateCard], deck_owner: str) -> PrivateList:
    hashes = tuple(card.hash for card in cards)
    parcel = None
    if cards:
        parcel = blob_hash(pack_parcel(cards))
    owner = None
    if deck_owner:
        owner = key_of(deck_owner)
    return PrivateList(hashes, parcel, owner)


def _pool(requested: Settings, public: Deck | None, own_cards: int) -> int:
    """The public cards that the settings allow, and after them all of the players' own."""
    if public is None:
        return as_pool(range(own_cards))
    chosen = chosen_cards(game_of(requested), settle(requested), public)
    first_own = len(public.cards)
    return as_pool([*chosen, *range(first_own, first_own + own_cards)])


def _mix(requested: Settings, players: int, added: Mapping[str, Sequence[Card]]) -> Mix:
    if not added:
        return Mix(0, ())
    shares = tuple(Share(key_of(name), len(cards)) for name, cards in added.items())
    return Mix(game_of(requested).length(settle(requested), players), shares)


class Table:
    """Adds one wave after another, and can also add those that no honest laptop would."""

    def __init__(
        self,
        names: Sequence[str] = TRIO,
        requested: Settings = ONE_CARD,
        deck: Deck | None = None,
        added: Mapping[str, Sequence[Card]] | None = None,
        deck_owner: str = "",
    ) -> None:
        """With a `deck_owner`, the deck is their own, and so private."""
        deck = deck or _default_deck(requested)
        added = added or {}
        public = None
        own: list[Card] = []
        self.deck = b""
        if deck_owner:
            own += deck.cards
        else:
            public = deck
            self.deck = pack_deck(deck)
        for cards in added.values():
            own += cards
        self.private = [PrivateCard(fixed_bytes(card.id), content_of(card)) for card in own]
        nonces = (fixed_bytes(f"{name}'s nonce") for name in names)
        self.genesis = Genesis.make(
            roster_of(names),
            nonces,
            settle(requested),
            blob_hash(self.deck),
            _pool(requested, public, len(own)),
            _mix(requested, len(names), added),
            _private_list(self.private, deck_owner),
        )
        own_by_hash = dict(zip((card.hash for card in self.private), own, strict=True))
        dealer = Dealer.start(self.genesis, public, own_by_hash)
        self.head = Position.before(self.genesis, dealer)
        self.waves: list[Wave] = []
        self.proofs: list[tuple[Message, Message]] = []
        self.openings: dict[str, bytes] = {}
        # What a verifier should find, noted while the game is played.
        self.cards: list[str] = []
        self.rounds: list[dict[str, object]] = []
        # For the number of each wave that drew a private card, that card.
        self.drawn: dict[int, PrivateCard] = {}
        self._dealer = dealer
        self.add(self.signed(Kind.START))

    @property
    def present(self) -> list[str]:
        return _signers(self.head.roster)

    @property
    def round(self) -> Round:
        if self.head.play.round is None:
            raise ValueError("no round is open")
        return self.head.play.round

    def message(self, name: str, kind: Kind, *payload: object) -> Message:
        head = self.head
        return sign_message(identity(name), kind, head.game, head.next_rank, head.hash, *payload)

    def signed(self, kind: Kind, payload: Callable[[str], Sequence[object]] = lambda _: ()) -> Wave:
        return tuple(self.message(name, kind, *payload(name)) for name in self.present)

    def add(self, wave: Wave) -> "Table":
        before = self.head
        self.head = before.then(wave)
        self.waves.append(wave)
        for place in cards_in(before.play.pool ^ self.head.play.pool):
            self.cards.append(self._dealer.card_at(place).id)
        for card in self.private:
            if card.hash == private_card_drawn_at(self.head):
                self.drawn[len(self.waves)] = card
        return self

    def force(self, wave: Wave) -> "Table":
        """Ends the transcript with a wave that breaks the rules."""
        self.waves.append(wave)
        return self

    def commits(self, picks: Mapping[str, bytes | None] | None = None, swapper: str = "") -> Wave:
        """Whoever has no pick in `picks` takes the first choice. None is a pass."""
        current = self.round
        task = current.task
        given = picks or {}
        first_choice = task.choices[:1] * task.size
        self.openings = {}

        def payload(name: str) -> tuple[object, ...]:
            if name == swapper:
                return task.packed, None, sign_wish(identity(name), current.game, current.deal)
            pick = given.get(name, first_choice)
            if key_of(name) not in task.asked or pick is None:
                return task.packed, None, None
            opening = fixed_bytes(name + self.head.hash.hex()) + pick
            self.openings[name] = opening
            return task.packed, commitment(current.game, current.deal, key_of(name), opening), None

        return self.signed(Kind.COMMIT, payload)

    def commit(self, **picks: bytes | None) -> "Table":
        return self.add(self.commits(picks))

    def locks(self, redo: str = "") -> Wave:
        return self.signed(Kind.LOCK, lambda name: (name == redo, False, None))

    def lock(self, redo: str = "") -> "Table":
        return self.add(self.locks(redo))

    def reveals(self) -> Wave:
        current = self.round
        due = {name: each for name, each in self.openings.items() if current.is_due(key_of(name))}
        return self.signed(current.phase, lambda name: (due.get(name),))

    def reveal(self) -> "Table":
        """The reveal, and the show if there is one."""
        current = self.round
        if current.task.what != DRAW:
            picks = self._picks_that_count(current)
            self.rounds.append({"what": current.task.what, "card": self.cards[-1], "picks": picks})
        while self.head.play.deal == current.deal:
            self.add(self.reveals())
        return self

    def _picks_that_count(self, current: Round) -> dict[str, list[int] | None]:
        """By each sealer's key in hex. A pick that is withheld or invalid is None."""
        picks: dict[str, list[int] | None] = {}
        for name, opening in self.openings.items():
            key = key_of(name)
            if key not in current.commitments:
                continue
            pick = opening[SECRET_BYTES:]
            is_shown = name in self.present or key in current.openings
            if is_shown and current.task.allows(pick):
                picks[key.hex()] = list(pick)
            else:
                picks[key.hex()] = None
        return picks

    def play(self, **picks: bytes | None) -> "Table":
        """One whole round: a draw, or a pick."""
        return self.commit(**picks).lock().reveal()

    def finish(self) -> "Table":
        for _ in range(_MOST_ROUNDS):
            if self.head.play.round is not None:
                self.play()
        return self.add(self.signed(Kind.CLOSE))

    def regroups(
        self, roster: Roster, carry: Sequence[str] = (), steps_back: int = 0, objector: str = ""
    ) -> Wave:
        """It carries the openings of `carry`, and names the head of `steps_back` waves ago."""
        head = self.head
        epoch, _ = head.rank
        rank = roster.epoch(epoch_number(epoch) + 1), 0
        for _ in range(steps_back):
            head = head.parent or head
        carried = [key_of(name) + self.openings[name] for name in carry]

        def signed(name: str) -> Message:
            objection = None
            if name == objector:
                objection = self.message(name, Kind.LOCK, True, False, None).raw
            payload = roster.packed, *head.rank, carried, objection
            return sign_message(identity(name), Kind.REGROUP, head.game, rank, head.hash, *payload)

        return tuple(map(signed, _signers(roster)))

    def regroup(self, roster: Roster, carry: Sequence[str] = (), objector: str = "") -> "Table":
        self.add(self.regroups(roster, carry, objector=objector))
        return self.add(self.signed(Kind.SETTLE))

    def accuse(self, first: Message, second: Message) -> "Table":
        self.proofs.append((first, second))
        return self

    def transcript(self) -> bytes:
        return pack_transcript(
            self.genesis.packed,
            self.deck,
            [[message.raw for message in wave] for wave in self.waves],
            [[message.raw for message in proof] for proof in self.proofs],
            self.drawn,
        )


def pack_transcript(
    genesis: bytes,
    deck: bytes,
    waves: Iterable[object],
    proofs: Iterable[object] = (),
    drawn: Mapping[int, PrivateCard] | None = None,
) -> bytes:
    """Unlike the product's writer, it writes whatever it is given."""
    records: list[tuple[object, ...]] = [(_HEADER, genesis, deck)]
    for number, wave in enumerate(waves, start=1):
        records.append((_WAVE, wave))
        if drawn and number in drawn:
            records.append((_DRAWN_CARD, drawn[number].salt, drawn[number].content))
    records += ((_PROOF, proof) for proof in proofs)
    return b"lanplay transcript 2\n" + b"".join(pack(*record) for record in records)


def _signers(roster: Roster) -> list[str]:
    names = {seat.key: seat.name for seat in roster.seats}
    return [names[key] for key in roster.signers]
