"""A game signed wave by wave, with every player's key in one place and nothing left to chance."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import chain

from lanplay.decks.cards import Card, Deck, Photo
from lanplay.decks.wire import pack_deck
from lanplay.games import game_of, settle
from lanplay.games.base import Settings
from lanplay.record.dealer import Dealer
from lanplay.record.pool import chosen_cards
from lanplay.record.private_cards import content_of
from lanplay_protocol.codec import pack
from lanplay_protocol.crypto import SECRET_BYTES, Identity, commitment
from lanplay_protocol.genesis import Genesis, PrivateList, as_pool, blob_hash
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
    owner = key_of(OWNERS[name]) if name in OWNERS else None
    return Seat(key_of(name), name, bot=name == BOT, owner=owner)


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
        settings, game = settle(requested), game_of(requested)
        deck = deck or (TRAITS if requested.get("game") == "orangino" else TEXTS)
        nonces = (fixed_bytes(f"{name}'s nonce") for name in names)
        public = None if deck_owner else deck
        self.deck = pack_deck(public) if public else b""
        own = [*(deck.cards if deck_owner else ()), *chain(*(added or {}).values())]
        self.private = [PrivateCard(fixed_bytes(card.id), content_of(card)) for card in own]
        hashes = tuple(card.hash for card in self.private)
        parcel = blob_hash(pack_parcel(self.private)) if own else None
        first_own = len(public.cards) if public else 0
        chosen = chosen_cards(game, settings, public) if public else ()
        shares = tuple(Share(key_of(name), len(cards)) for name, cards in (added or {}).items())
        self.genesis = Genesis.make(
            roster_of(names),
            nonces,
            settings,
            blob_hash(self.deck),
            as_pool([*chosen, *range(first_own, first_own + len(own))]),
            Mix(game.length(settings, len(names)) if shares else 0, shares),
            PrivateList(hashes, parcel, key_of(deck_owner) if deck_owner else None),
        )
        dealer = Dealer.start(self.genesis, public, dict(zip(hashes, own, strict=True)))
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
        before, self.head = self.head, self.head.then(wave)
        self.waves.append(wave)
        if drawn := before.play.pool ^ self.head.play.pool:
            self.cards.append(self._dealer.card_at(drawn.bit_length() - 1).id)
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
        current, task, self.openings = self.round, self.round.task, {}

        def payload(name: str) -> tuple[object, ...]:
            if name == swapper:
                return task.packed, None, sign_wish(identity(name), current.game, current.deal)
            pick = (picks or {}).get(name, task.choices[:1] * task.size)
            if key_of(name) not in task.asked or pick is None:
                return task.packed, None, None
            opening = self.openings[name] = fixed_bytes(name + self.head.hash.hex()) + pick
            return task.packed, commitment(current.game, current.deal, key_of(name), opening), None

        return self.signed(Kind.COMMIT, payload)

    def commit(self, **picks: bytes | None) -> "Table":
        return self.add(self.commits(picks))

    def locks(self, redo: str = "") -> Wave:
        return self.signed(Kind.LOCK, lambda name: (name == redo, False, None))

    def lock(self, redo: str = "") -> "Table":
        return self.add(self.locks(redo))

    def reveals(self) -> Wave:
        due = {n: o for n, o in self.openings.items() if self.round.is_due(key_of(n))}
        return self.signed(self.round.phase, lambda name: (due.get(name),))

    def reveal(self) -> "Table":
        """The reveal, and the show if there is one."""
        current = self.round
        shown = {*self.present, *(n for n in self.openings if key_of(n) in current.openings)}
        if current.task.what != DRAW:
            sealed = {name: opening[SECRET_BYTES:] for name, opening in self.openings.items()}
            picks = {
                key_of(name).hex(): list(pick)
                if name in shown and current.task.allows(pick)
                else None
                for name, pick in sealed.items()
                if key_of(name) in current.commitments
            }
            self.rounds.append({"what": current.task.what, "card": self.cards[-1], "picks": picks})
        while self.head.play.deal == current.deal:
            self.add(self.reveals())
        return self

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
        head = self.head
        rank = roster.epoch(epoch_number(head.rank[0]) + 1), 0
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
    records: list[tuple[object, ...]] = [(0, genesis, deck)]
    for number, wave in enumerate(waves, start=1):
        records.append((1, wave))
        if drawn and number in drawn:
            records.append((3, drawn[number].salt, drawn[number].content))
    records += ((2, proof) for proof in proofs)
    return b"lanplay transcript 2\n" + b"".join(pack(*record) for record in records)


def _signers(roster: Roster) -> list[str]:
    names = {seat.key: seat.name for seat in roster.seats}
    return [names[key] for key in roster.signers]
