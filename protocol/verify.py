"""Check a lanplay transcript: python protocol/verify.py FILE [--json]

It follows docs/protocol-reference.md, shares no code with lanplay and needs msgpack and PyNaCl.
It knows no game's rules, so it lists the cards, picks and caveats but computes no scores.
"""

import argparse
import contextlib
import hashlib
import itertools
import json
import sys
import unicodedata
import zlib
from collections import Counter, namedtuple
from collections.abc import Set
from typing import Any

import msgpack
from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

# Each first line, with the version of the genesis that follows it.
MAGICS = {
    b"lanplay transcript 1\n": 1,
    b"lanplay transcript 1.1\n": 2,
    b"lanplay transcript 2\n": 3,
}
MAX_BYTES, MAX_WAVES = 128 << 20, 100_000
MAX_EVER_SEATED = MAX_UNSETTLED = 128
EXIT = {"fair": 0, "cheated": 1, "altered": 1, "unreadable": 2, "unfinished": 3}
START, COMMIT, LOCK, REVEAL, SHOW, REGROUP, SETTLE, CLOSE = range(8)
# The hash of each edition of a built-in deck, the oldest first.
BUILT_IN = {
    "one-of-us": [
        "1261debdea8f221dc53c68a352afbd0d4a888a48335565afe4edc5e9f1d5a23c",
        "f11f0b43e2476c6d4d27495be45701620192cadd841cbcac6a8392037a9bcb0d",
    ],
    "orangino": ["df9c0620a4ab44969520f55191f2ae391fcdf6ef3947067fd83d6448b8c70beb"],
}
# The rounds that ask about a card, and how many must seal a pick for it to count as played.
FEWEST_PICKS = {"pick": 3, "rate": 2, "rate-both": 1}
RACE_WAVES = 4
CAVEATS = {
    "pick-dropped": "a regroup dropped the sealed pick of {}, which may have been seen",
    "pick-withheld": "the locked pick of {} has no opening here",
    "pass": "{} passed",
    "redraw": "a draw that may have been foreseen ran again without {}",
    "idle-regroups": "{} regrouped with no change of players",
    "deck": "{} played a deck with a built-in name, but other cards",
}

# A shape is a type; a list, for an array of just those items; a set of alternatives; or a Sized.
Sized = namedtuple("Sized", "type least most item", defaults=[None])
NIL, NAME, BIN32, EPOCH = type(None), Sized(str, 0, 32), Sized(bytes, 32, 32), Sized(bytes, 40, 40)
WISH, OPENING = {NIL, Sized(bytes, 96, 96)}, {NIL, Sized(bytes, 32, 48)}
# Before version 3 of the genesis, a seat names no laptop, and every seat has a vote.
OLD_SEAT = [BIN32, NAME, NAME, bool, bool]
SEAT = [BIN32, NAME, NAME, bool, BIN32, bool, bool]
SETTINGS = Sized(list, 0, 32, [NAME, {int, Sized(str, 0, 8000)}])
GENESIS = [int, bytes, Sized(list, 1, 16, BIN32), SETTINGS, BIN32, Sized(bytes, 0, 1250)]
MIX = [int, Sized(list, 0, 16, [BIN32, int])]
PRIVATE = [Sized(bytes, 0, 2048 * 32), {NIL, BIN32}, {NIL, BIN32}]
GENESIS_OF_VERSION = {1: GENESIS, 2: GENESIS + MIX, 3: GENESIS + MIX + PRIVATE}
CARD = [str] * 5
BARE_PHOTO = [int, int, bytes]
PHOTO = [int, int, Sized(bytes, 0, 79_000), Sized(bytes, 3, 768)]
DECK = [int, str, Sized(list, 0, 10_000, list)]
TASK = [str, bytes, int, {NIL, BIN32}]
MESSAGES = Sized(list, 1, 16, Sized(bytes, 65, 8192))
OPENING_RECORD, WAVE_RECORD, PROOF_RECORD, CARD_RECORD = range(4)
RECORDS: dict[int, list[Any]] = {
    OPENING_RECORD: [bytes, bytes],
    WAVE_RECORD: [MESSAGES],
    PROOF_RECORD: [MESSAGES],
    CARD_RECORD: [BIN32, Sized(bytes, 0, 256 << 10)],
}
HEADER = [int, BIN32, BIN32, EPOCH, int, BIN32]
PAYLOAD: dict[int, list[Any]] = {
    START: [],
    REVEAL: [OPENING],
    SHOW: [OPENING],
    SETTLE: [],
    CLOSE: [],
}
PAYLOAD[COMMIT] = [Sized(bytes, 0, 384), {NIL, BIN32}, WISH]
PAYLOAD[LOCK] = [bool, bool, WISH]
PAYLOAD[REGROUP] = [bytes, EPOCH, int, Sized(list, 0, 16, Sized(bytes, 64, 80))]
OBJECTION = {NIL, Sized(bytes, 65, 512)}

Roster = namedtuple("Roster", "names present fork laptops voters people")
Message = namedtuple("Message", "kind game author epoch index previous payload hash")


def need(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, set):
        return any(fits(value, option) for option in shape)
    if isinstance(shape, list):
        return type(value) is list and len(value) == len(shape) and all(map(fits, value, shape))
    if isinstance(shape, Sized):
        sized = type(value) is shape.type and shape.least <= len(value) <= shape.most
        return sized and (shape.item is None or all(fits(item, shape.item) for item in value))
    return type(value) is shape and (shape is not int or 0 <= value <= 2**62)


def decode(raw: bytes, shape: Any, what: str) -> Any:
    """Decode a roster, genesis, task or deck, which must be in its shortest encoding."""
    value = msgpack.unpackb(raw)
    need(fits(value, shape) and msgpack.packb(value) == raw, f"a malformed {what}")
    return value


def is_card(card: list[Any]) -> bool:
    if fits(card, CARD + BARE_PHOTO):
        width, height, rgb = card[len(CARD) :]
        is_sized = 0 < min(width, height) <= max(width, height) <= 80
        return is_sized and len(rgb) == 3 * width * height and card[1] == "picture"
    if fits(card, CARD + PHOTO):
        return is_photo(*card[len(CARD) :]) and card[1] == "picture"
    return fits(card, CARD)


def is_photo(width: int, height: int, pixels: bytes, palette: bytes) -> bool:
    if not 0 < min(width, height) <= max(width, height) <= 320 or len(palette) % 3:
        return False
    inflater = zlib.decompressobj()
    indices = inflater.decompress(pixels, width * height + 1)
    is_whole = len(indices) == width * height and inflater.eof and not inflater.unused_data
    return is_whole and 3 * max(indices) < len(palette)


def version_of(cards: list[list[Any]]) -> int:
    longest = max(map(len, cards), default=len(CARD))
    return {len(CARD): 1, len(CARD + BARE_PHOTO): 2, len(CARD + PHOTO): 3}[longest]


def read_deck(raw: bytes) -> tuple[str, list[list[Any]]]:
    version, name, cards = decode(raw, DECK, "deck")
    need(all(map(is_card, cards)) and version == version_of(cards), "a malformed deck")
    return name, cards


def digest(purpose: str, data: bytes) -> bytes:
    return hashlib.sha256(f"lanplay/1/{purpose}\n".encode() + data).digest()


def check_signature(key: bytes, signature: bytes, purpose: str, data: bytes) -> None:
    VerifyKey(key).verify(f"lanplay/1/{purpose}\n".encode() + data, signature)


def uniform(purpose: str, seed: bytes, n: int) -> int:
    hashes = (digest(purpose, seed + c.to_bytes(4, "big")) for c in itertools.count())
    numbers = (int.from_bytes(h, "big") for h in hashes)
    return next(v % n for v in numbers if v < 2**256 - 2**256 % n)


def plain(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if unicodedata.category(c) not in ("Cf", "Mn")).strip()


def read_roster(raw: bytes, has_laptops: bool) -> Roster:
    rows, fork = decode(
        raw, [Sized(list, 1, 16, SEAT if has_laptops else OLD_SEAT), bool], "roster"
    )
    names, laptops, present, voters, people = {}, {}, set(), set(), []
    for key, name, _team, is_bot, *rest in rows:
        laptop, is_present, votes = rest if has_laptops else (key, rest[0], True)
        names[key], laptops[key] = name, laptop
        if is_present:
            present.add(key)
        if votes:
            voters.add(key)
        if not is_bot:
            people.append(key)
    need(len(names) == len(rows), "a roster repeats a key")
    need(len({laptops[key] for key in voters}) == len(voters), "a laptop has two votes")
    need(2 * len(present & voters) > len(voters), "a roster has no majority")
    need(not fork or len(present) == len(rows), "a fork has an absent seat")
    return Roster(names, present, fork, laptops, voters, people)


def first_voters(roster: Roster) -> set[bytes]:
    """One for each laptop with a person, or for each laptop if none has: its owner if possible."""
    voters: dict[bytes, bytes] = {}
    for key in roster.people or roster.names:
        laptop = roster.laptops[key]
        if laptop not in voters or key == laptop:
            voters[laptop] = key
    return set(voters.values())


def read_message(raw: bytes, has_laptops: bool) -> Message:
    """Check all that can be checked of a message by itself."""
    body = msgpack.unpackb(raw[64:])
    need(type(body) is list and fits(body[:6], HEADER), "a malformed message")
    m = Message._make([*body[:6], body[6:], digest("message", raw[64:])])
    check_signature(m.author, raw[:64], "message", raw[64:])
    need(m.kind in PAYLOAD, "a malformed payload")
    may_object = m.kind == REGROUP and has_laptops
    shape = [*PAYLOAD[m.kind], OBJECTION] if may_object else PAYLOAD[m.kind]
    need(fits(m.payload, shape), "a malformed payload")
    need((m.index == 0) == (m.kind == REGROUP), "index 0 is for regroups, and only for them")
    if m.kind == REGROUP:
        roster = read_roster(m.payload[0], has_laptops)
        need(m.author in roster.present, "a regroup's author isn't present")
        need(m.epoch[8:] == digest("roster", m.payload[0]), "an epoch doesn't name its roster")
        need(int.from_bytes(m.epoch[:8]) <= 2**48, "an epoch's number is too high")
        need(m.payload[1] < m.epoch, "a regroup doesn't raise the epoch")
    if may_object and m.payload[4]:
        check_objection(m, read_message(m.payload[4], has_laptops))
    return m


def check_objection(regroup: Message, lock: Message) -> None:
    need(lock.kind == LOCK and (lock.payload[0] or lock.payload[2]), "an objection assents")
    places = [(m.game, m.author, named_head(m), m.previous) for m in (regroup, lock)]
    need(places[0] == places[1], "an objection isn't its author's lock on that head")


def named_head(m: Message) -> tuple[bytes, int]:
    return (m.payload[1], m.payload[2]) if m.kind == REGROUP else (m.epoch, m.index - 1)


class Game:
    """The state after the waves so far. Its methods raise an error when a rule is broken."""

    def __init__(self, announced: int, genesis: bytes, deck: bytes, drawn: list[Any]) -> None:
        """`drawn` has the salt and the content of each private card that the file holds."""
        need(len(genesis) <= 128 << 10, "the genesis is too long")
        fields = decode(genesis, GENESIS_OF_VERSION[announced], "genesis")
        version, roster, nonces, settings, deck_hash, pool = fields[:6]
        self.span, shares = fields[6:8] or (0, [])
        joined, parcel, deck_owner = fields[8:] or (b"", None, None)
        need(version == announced, "an unknown version")
        need(len(deck) <= 4 << 20 and digest("blob", deck) == deck_hash, "the wrong deck")
        need((deck_owner is None) == bool(deck), "a player's own deck beside another")
        deck_name, self.deck = read_deck(deck) if deck else ("", [])
        self.private = [joined[at : at + 32] for at in range(0, len(joined), 32)]
        is_a_list = 32 * len(set(self.private)) == len(joined)
        need(is_a_list and bool(joined) == bool(parcel), "a malformed list of private cards")
        self.unused = list(drawn)
        size = len(self.deck) + len(self.private)
        self.counts_laptops = version == 3
        self.roster = first = read_roster(roster, self.counts_laptops)
        if self.counts_laptops:
            need(first.voters == first_voters(first), "a laptop lacks its vote")
        need(
            len(first.names) == len(first.present) == len(nonces),
            "a seat is absent or has no nonce",
        )
        need(not first.fork, "the first roster is a fork")
        need(all(a[0] < b[0] for a, b in itertools.pairwise(settings)), "settings out of order")
        bits = int.from_bytes(pool, "little")
        need(not pool.endswith(b"\0") and bits >> size == 0, "a malformed pool")
        self.pool = [i for i in range(size) if bits >> i & 1]
        sharers = [key for key, cards in shares if cards]
        need([s[0] for s in shares] == [k for k in first.names if k in sharers], "a wrong share")
        need(shares or not self.span, "a span with no share")
        self.first_added = size - sum(cards for _, cards in shares)
        need(self.first_added > 0 or not shares, "more added cards than the deck holds")
        if deck_owner is not None:
            need(deck_owner in first.names, "a stranger's deck")
            need(self.first_added > 0, "a player's own deck has no card")
        elif version == 3:
            need(self.first_added == len(self.deck), "the added cards aren't the private ones")
        ends = list(itertools.accumulate((c for _, c in shares), initial=self.first_added))
        self.shares = dict(zip(sharers, map(range, ends, ends[1:]), strict=True))
        brought = range(min(self.first_added, len(self.deck)), size)
        need(all(bits >> i & 1 for i in brought), "one of the table's own cards isn't in the pool")
        self.id = self.head = self.deal = digest("blob", genesis)
        self.rank = (bytes(8) + digest("roster", roster), 0)
        self.ids, self.names = {self.id}, dict(first.names)  # all that the game has ever had
        self.unsettled: set[frozenset[bytes]] = set()  # earlier voters that are still in force
        self.next, self.settling = {START}, False  # a settle, if one is owed, comes before `next`
        self.task: Any = None
        self.commitments: dict[bytes, bytes] = {}
        self.opened: dict[bytes, bytes] = {}
        self.redos: Counter[bytes] = Counter()
        self.cheats: set[bytes] = set()
        self.cards: list[str] = []
        self.rounds: list[dict[str, Any]] = []
        self.story = [f"Players: {self.who(*first.names)}"]
        self.caveats: list[dict[str, Any]] = []
        self.height, self.changed_at = 0, -RACE_WAVES  # of the last regroup that changed anything
        self.played, self.card = 0, 1  # `card` is the number that a caveat gets
        self.regulars, self.passers = set(first.names), set[bytes]()  # latecomers wait to be asked
        self.exposed = False  # whether someone who is left out now may have opened
        # Of every person who ever had a seat.
        self.laptops = {key: first.laptops[key] for key in first.people}
        if deck_owner is not None:
            self.story.append(f"{self.who(deck_owner)} brought the deck")
        self.story += [f"{self.who(key)} added {cards} of the cards" for key, cards in shares]
        table_cards = self.deck[: self.first_added]
        edition = digest("blob", msgpack.packb([version_of(table_cards), deck_name, table_cards]))
        editions = BUILT_IN.get(plain(deck_name))
        if editions and edition.hex() not in editions:
            self.caveat("deck", first.present, None)

    def who(self, *keys: bytes) -> str:
        return ", ".join(f"{self.names[key]} ({key.hex()[:8]})" for key in keys)

    def caveat(self, kind: str, subjects: Set[bytes], card: int | None, *others: bytes) -> None:
        if not subjects:
            return
        keys = sorted(subjects, key=list(self.names).index)
        players = keys + [key for key in self.names if key in others and key not in keys]
        message = CAVEATS[kind].format(self.who(*keys))
        new = {"kind": kind, "card": card, "players": [self.names[key] for key in players]}
        if kind != "idle-regroups" or self.caveats[-1:] != [new | {"message": message}]:
            self.caveats.append(new | {"message": message})
            self.story.append(f"  CAVEAT: {message}")

    def add(self, wave: list[Message]) -> None:
        kind, rank = wave[0].kind, (wave[0].epoch, wave[0].index)
        need(self.next, "it follows the close")
        self.height += 1
        same = all((m.kind, (m.epoch, m.index), m.game) == (kind, rank, self.id) for m in wave)
        need(same, "its messages differ in kind or rank, or are from another game")
        if kind == REGROUP:
            self.regroup(wave)
        else:
            need(kind in ({SETTLE} if self.settling else self.next), "it is of the wrong kind")
            follows = all((named_head(m), m.previous) == (self.rank, self.head) for m in wave)
            need(follows, "it doesn't follow the wave before")
            self.unsettled = set()
        need([m.author for m in wave] == sorted(self.roster.present), "it has the wrong signers")
        self.head, self.rank = digest("wave", b"".join(m.hash for m in wave)), rank
        self.settling, self.exposed = kind == REGROUP, kind in (COMMIT, LOCK)
        if kind == START:
            self.new_deal()
        elif kind in (COMMIT, LOCK):
            self.commit(wave) if kind == COMMIT else self.lock(wave)
            self.swap([m.payload[2] for m in wave if m.payload[2]])
        elif kind in (REVEAL, SHOW):
            self.reveal(wave)
        elif kind == REGROUP and self.roster.fork:
            self.id = self.head
            self.ids.add(self.id)
            self.new_deal()
        elif kind == CLOSE:
            self.next = set()

    def new_deal(self) -> None:
        self.deal, self.next, self.redos = self.head, {COMMIT, CLOSE}, Counter()

    def commit(self, wave: list[Message]) -> None:
        need(len({m.payload[0] for m in wave}) == 1, "its tasks differ")
        task = decode(wave[0].payload[0], TASK, "task")
        need(self.next != {COMMIT} or task == self.task, "a redo changes the task")
        self.task, self.next, self.opened = task, {LOCK}, {}
        self.commitments = {m.author: m.payload[1] for m in wave if m.payload[1]}
        self.regulars |= self.commitments.keys() if task[0] != "draw" else set()
        self.passers = (self.regulars & self.roster.present) - self.commitments.keys()
        if task[0] == "draw":
            self.card = self.played + 1
            need(task == ["draw", b"", 0, None] and self.pool, "an invalid draw")
            need(len(self.commitments) == len(wave), "someone passes in a draw")

    def lock(self, wave: list[Message]) -> None:
        redoers = [m.author for m in wave if m.payload[0]]
        self.redos.update(redoers)
        need(all(k in self.commitments and self.redos[k] <= 3 for k in redoers), "a forbidden redo")
        self.next = {COMMIT} if redoers else {REVEAL}

    def swap(self, wishes: list[bytes]) -> None:
        for wish in wishes:
            check_signature(wish[:32], wish[32:], "swap", self.id + self.deal)
        if wishes:
            need(self.task[0] != "draw", "someone swaps in a draw")
            self.story.append("  Swapped: nothing is opened")
            self.exposed &= self.next != {LOCK}
            self.new_deal()

    def due(self, key: bytes) -> bool:
        return key in self.commitments and self.next == {SHOW if key == self.task[3] else REVEAL}

    def matches(self, key: bytes, opening: bytes) -> bool:
        return digest("commit", self.id + self.deal + key + opening) == self.commitments[key]

    def reveal(self, wave: list[Message]) -> None:
        for m in wave:
            need(self.due(m.author) == bool(m.payload[0]), "an opening is missing or isn't due")
            if m.payload[0]:
                need(self.matches(m.author, m.payload[0]), "an opening doesn't fit its commitment")
                self.opened[m.author] = m.payload[0]
        if self.next == {REVEAL} and self.task[3] in self.commitments:
            self.next = {SHOW}
        else:
            self.draw() if self.task[0] == "draw" else self.result()
            self.new_deal()

    def draw(self) -> None:
        if missing := sorted(self.commitments.keys() - self.opened.keys()):
            self.story.append(f"Spoiled draw: no opening from {self.who(*missing)}")
            self.caveat("redraw", set(missing), self.card, *self.roster.present)
            return
        seed = digest("seed", b"".join(self.opened[key][:32] for key in sorted(self.opened)))
        candidates = self.candidates(seed)
        self.pool.remove(drawn := candidates[uniform("card", seed, len(candidates))])
        card = self.deck[drawn] if drawn < len(self.deck) else self.private_card(drawn)
        self.cards.append(card[0])
        self.story.append(f"Card {self.card}, {card[0]}: {card[2]}")

    def private_card(self, place: int) -> list[Any]:
        need(self.unused, "a card that was drawn is missing")
        salt, content = self.unused.pop(0)
        signed = self.private[place - len(self.deck)]
        need(digest("private", salt + content) == signed, "a card doesn't fit its hash")
        name, cards = read_deck(content)
        need(name == "card" and len(cards) == 1, "a malformed card")
        return cards[0]

    def candidates(self, seed: bytes) -> list[int]:
        slots = self.span - len(self.cards)
        if slots <= 0 or not self.shares:
            return self.pool
        left = {key: [i for i in self.pool if i in share] for key, share in self.shares.items()}
        claims = sorted(
            (place, digest("share", seed + key), key)
            for key, share in self.shares.items()
            for place in range(len(share) - len(left[key]), len(share))
        )
        if (slot := uniform("slot", seed, slots)) < len(claims):
            return left[claims[slot][2]]
        return [i for i in self.pool if i < self.first_added] or self.pool

    def result(self) -> None:
        what, choices, size, _ = self.task
        picks: dict[str, list[int] | None] = {key.hex(): None for key in self.commitments}
        for key in self.commitments:
            pick = list(self.opened.get(key, b"")[32:])
            if key not in self.opened:
                self.story.append(f"  {what}: {self.who(key)} withheld")
            elif len(pick) == size and set(pick) <= set(choices):
                picks[key.hex()] = pick
                self.story.append(f"  {what}: {self.who(key)} picked {pick}")
            else:
                self.cheats.add(key)
                self.story.append(f"  {what}: {self.who(key)} CHEATED: {pick} is out of range")
        number = None if what == "overtime" else self.card
        if what in (*FEWEST_PICKS, "overtime"):
            self.caveat("pass", self.passers, number)
        self.caveat("pick-withheld", self.commitments.keys() - self.opened.keys(), number)
        if what in FEWEST_PICKS and len(self.commitments) >= FEWEST_PICKS[what]:
            self.played += 1
        card = self.cards[-1] if self.cards else None
        self.rounds.append({"what": what, "card": card, "picks": picks})

    def regroup(self, wave: list[Message]) -> None:
        need(self.next != {START}, "a regroup before the start")
        new = read_roster(wave[0].payload[0], self.counts_laptops)
        staying = new.names.keys() & self.roster.names.keys()
        need(
            all(new.laptops[k] == self.roster.laptops[k] for k in staying), "a seat changes laptop"
        )
        heads = {(named_head(m), m.previous) for m in wave}
        need(max(heads) == (self.rank, self.head), "it doesn't continue the best head")
        if new.fork:
            need(new.present <= self.roster.names.keys(), "a fork seats a stranger")
            self.unsettled = set()
        else:
            need(sum(rank == self.rank for rank, _ in heads) == 1, "two heads have the best rank")
            self.unsettled.add(frozenset(self.roster.voters))
            for voters in self.unsettled:
                need(2 * len(new.present & voters) > len(voters), "it has no majority")
        old, self.roster = self.roster, new
        self.names |= {key: name for key, name in new.names.items() if key not in self.names}
        self.laptops |= {key: new.laptops[key] for key in new.people}
        self.regulars &= new.names.keys()
        if len(self.names) > MAX_EVER_SEATED or len(self.unsettled) > MAX_UNSETTLED:
            raise OverflowError("over 128 players, or 128 sets of voters in force")
        self.story.append(f"{'FORK' if new.fork else 'Regroup'}: {self.who(*sorted(new.present))}")
        self.note_if_idle(old, new)
        if self.is_locked_by(wave, old, new):
            self.lock_without_the_absent(old, new)
            return
        self.note_what_is_lost(new)
        if self.next not in ({REVEAL}, {SHOW}):
            self.next = {COMMIT, CLOSE}
        for key, opening in ((c[:32], c[32:]) for m in wave for c in m.payload[3]):
            if self.due(key) and self.matches(key, opening):
                self.opened[key] = opening

    def is_locked_by(self, wave: list[Message], old: Roster, new: Roster) -> bool:
        """Sealed picks stand: whoever is left out may have opened, so nobody may pick again."""
        if not self.counts_laptops or new.fork or self.next != {LOCK} or self.task[0] == "draw":
            return False
        if any(m.author in self.commitments and m.previous != self.head for m in wave):
            return False
        objectors = {m.author for m in wave if m.payload[4] and m.previous == self.head}
        return bool(self.commitments.keys() - new.present) and not objectors & old.present

    def lock_without_the_absent(self, old: Roster, new: Roster) -> None:
        laptops = {old.laptops[key] for key in self.commitments.keys() - new.present}
        owners = {key for key in self.commitments if old.laptops[key] in laptops}
        number = None if self.task[0] == "overtime" else self.card
        self.caveat("pick-dropped", owners, number, *new.present)
        self.commitments = {k: sealed for k, sealed in self.commitments.items() if k not in owners}
        self.next = {REVEAL}

    def note_if_idle(self, old: Roster, new: Roster) -> None:
        is_changed = new.names.keys() != old.names.keys() or new.present != old.present
        if new.fork or is_changed or new.voters != old.voters:
            self.changed_at = self.height
        elif self.height - self.changed_at >= RACE_WAVES:
            self.caveat("idle-regroups", new.present, self.card)

    def note_what_is_lost(self, new: Roster) -> None:
        locked = self.next in ({REVEAL}, {SHOW})
        if new.fork if locked else self.exposed:
            owners = self.commitments.keys() - (set() if new.fork else new.present)
            kind = "redraw" if self.task[0] == "draw" else "pick-dropped"
            self.caveat(
                kind, owners, None if self.task[0] == "overtime" else self.card, *new.present
            )

    def sharing(self) -> list[str]:
        """A line for each laptop that has seated several people."""
        people: dict[bytes, list[bytes]] = {}
        for key, laptop in self.laptops.items():
            people.setdefault(laptop, []).append(key)
        return [f"Shared a laptop: {self.who(*keys)}" for keys in people.values() if len(keys) > 1]

    def prove(self, pair: list[Message]) -> None:
        need(len(pair) == 2, "it isn't two messages")
        a, b = pair
        need(a.game == b.game and a.game in self.ids, "it is from another game")
        need(a.author == b.author and a.author in self.names, "it isn't by one player")
        twice = (a.epoch, a.index) == (b.epoch, b.index) and a.hash != b.hash
        old_head = b.kind == REGROUP and a.epoch < b.epoch and named_head(a) > named_head(b)
        need(twice or old_head, "it proves nothing")
        self.cheats.add(a.author)
        deed = "signed two messages for one place" if twice else "named an old head"
        self.story.append(f"Proof: {self.who(a.author)} CHEATED: {deed}")


def check(data: bytes) -> tuple[dict[str, Any], list[str]]:
    """Return the result, and the game told line by line."""

    def refuse(verdict: str, problem: str) -> tuple[dict[str, Any], list[str]]:
        empty: dict[str, Any] = {name: [] for name in ("cheats", "cards", "rounds", "caveats")}
        result = {"verdict": verdict, "fingerprint": None, **empty, "problem": problem}
        return result, [f"Problem: {problem}"]

    magic = next((magic for magic in MAGICS if data.startswith(magic)), None)
    if magic is None or len(data) > MAX_BYTES:
        return refuse("unreadable", "not a lanplay transcript, or over 128 MiB")
    where, data = "the file", data[len(magic) :]
    records: dict[int, list[Any]] = {kind: [] for kind in RECORDS}
    try:
        stream = msgpack.Unpacker(max_buffer_size=MAX_BYTES)
        stream.feed(data)
        while (start := stream.tell()) < len(data):
            stream.skip()  # measure first: a huge record would fill the memory as Python objects
            need(stream.tell() - start <= 5 << 20, "a record is too large")
            record = msgpack.unpackb(data[start : stream.tell()])
            need(type(record) is list and record and fits(record[0], int), "a malformed record")
            kind, *parts = record
            is_in_place = (kind == OPENING_RECORD) == (start == 0)
            need(kind in RECORDS and is_in_place, "a record of the wrong type")
            need(fits(parts, RECORDS[kind]), "a malformed record")
            records[kind].append(parts)
            need(len(records[kind]) <= MAX_WAVES, "over 100,000 records of one type")
        need(records[WAVE_RECORD], "there is no wave")
        genesis, deck = records[OPENING_RECORD][0]
        game = Game(MAGICS[magic], genesis, deck, records[CARD_RECORD])
        steps = ("wave", game.add, WAVE_RECORD), ("proof", game.prove, PROOF_RECORD)
        for name, step, kind in steps:
            for number, (messages,) in enumerate(records[kind], 1):
                where = f"{name} {number}"
                step([read_message(raw, game.counts_laptops) for raw in messages])
        where = "the file"
        need(not game.unused, "it holds a card that wasn't drawn")
    except OverflowError as error:
        return refuse("unreadable", f"{where}: {error}")
    except (ValueError, CryptoError, msgpack.UnpackException, zlib.error) as error:
        return refuse("altered", f"{where}: {str(error) or 'invalid msgpack'}")
    return {
        "verdict": "cheated" if game.cheats else "unfinished" if game.next else "fair",
        "fingerprint": game.deal[:16].hex(" ", 2),
        "cheats": sorted(key.hex() for key in game.cheats),
        "cards": game.cards,
        "rounds": game.rounds,
        "caveats": game.caveats,
        "problem": None,
    }, [*game.story, *game.sharing(), f"Fingerprint: {game.deal[:16].hex(' ', 2)}"]


def verify(data: bytes) -> dict[str, Any]:
    """Return a transcript's verdict, fingerprint, cheats, cards, rounds, caveats and problem."""
    return check(data)[0]


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a lanplay transcript.")
    parser.add_argument("file")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    args = parser.parse_args()
    try:
        with open(args.file, "rb") as file:
            result, story = check(file.read(MAX_BYTES + 1))
    except OSError as error:
        result, story = verify(b"") | {"problem": str(error)}, [f"Problem: {error}"]
    caveats = [f"Caveats, marked above: {len(result['caveats'])}"] if result["caveats"] else []
    story += [*caveats, f"Verdict: {result['verdict']}"]
    lines = [json.dumps(result)] if args.json else story
    with contextlib.suppress(OSError), open(1, "w", errors="replace", closefd=False) as out:
        for line in lines:  # names and cards are untrusted: no control code reaches the terminal
            print("".join(c if c.isprintable() else "?" for c in line), file=out)
    return EXIT[result["verdict"]]


if __name__ == "__main__":
    sys.exit(main())
