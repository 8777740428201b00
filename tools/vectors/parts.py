"""The protocol's single parts: messages, notes, commitments, draws and check words."""

from itertools import chain

import msgpack

from lanplay_protocol.blobs import MIN_CHUNK_BYTES, serve
from lanplay_protocol.crypto import SIGNATURE_BYTES, commitment, digest, uniform
from lanplay_protocol.frames import Frame, tag
from lanplay_protocol.genesis import as_pool, blob_hash, pool_bytes
from lanplay_protocol.messages import Kind, wave_hash
from lanplay_protocol.notes import Board, Note
from lanplay_protocol.plan import Offer, Quota, added_quotas, plan_id
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import pack_parcel
from lanplay_protocol.roster import Claim, Seat
from lanplay_protocol.stance import Ballot, Stance, Vote
from lanplay_protocol.words import WORDS, check_words
from tools.vectors.games import FAMILY, FOUR, WITHOUT_CY, Vector, by, own_deck, reasons, two_faced
from tools.vectors.table import (
    OWNERS,
    PHOTOS,
    TRIO,
    Table,
    fixed_bytes,
    identity,
    key_of,
    roster_of,
)

# How many cards each of three players adds, and the game's length.
_OFFERS = (
    ((0, 0, 0), 15),
    ((3, 1, 0), 15),
    ((200, 200, 200), 15),
    ((40, 5, 1), 8),
)


def as_json(value: object) -> object:
    """JSON has no bytes, and `bin` must be told from `str`."""
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, bytes):
        return {"bin": value.hex()}
    return value


def parts() -> Vector:
    table = Table()
    genesis = table.genesis
    photos = Table(deck=PHOTOS)
    return {
        "players": [
            {"name": name, "seed": fixed_bytes(name).hex(), "key": key_of(name).hex()}
            for name in (*FOUR, *OWNERS)
        ],
        "roster": _packed(WITHOUT_CY.packed) | {"number": 1, "epoch": WITHOUT_CY.epoch(1).hex()},
        "roster_with_guests": _packed(roster_of(FAMILY, absent=["Ada"]).packed),
        "deck": _packed(table.deck) | {"hash": genesis.deck.hex()},
        "deck_with_a_photo": _packed(photos.deck) | {"hash": photos.genesis.deck.hex()},
        "genesis": _packed(genesis.packed) | {"hash": genesis.id.hex()},
        "private_cards": _private_cards(),
        "plans": [_plan(offers, length) for offers, length in _OFFERS],
        "messages": _messages(),
        "wave": {
            "hashes": [message.hash.hex() for message in table.waves[0]],
            "hash": wave_hash(table.waves[0]).hex(),
        },
        "notes": _notes(table),
        "frames": _frames(table),
        "commitments": [_commitment(pick) for pick in (b"", b"\2", b"\1\4")],
        "draws": [_draw(pool) for pool in ([5], [0, 1, 2], [3, 8, 9, 200], list(range(155)))],
        "uniform": [_uniform(below) for below in (1, 2, 7, 10_000, 2**255 + 1)],
        "words": WORDS,
        "check_words": [_check_words(names) for names in (TRIO[:1], TRIO, FOUR)],
    }


def _private_cards() -> Vector:
    table = own_deck()
    cards = [
        {"salt": card.salt.hex(), "content": _packed(card.content), "hash": card.hash.hex()}
        for card in table.private
    ]
    parcel = pack_parcel(table.private)
    return {
        "cards": cards,
        "parcel": {"bytes": parcel.hex(), "hash": blob_hash(parcel).hex()},
        "genesis": _packed(table.genesis.packed) | {"hash": table.genesis.id.hex()},
    }


def _plan(offers: tuple[int, ...], length: int) -> Vector:
    """The plan for the three players' added cards, with Di watching."""
    offered = dict(zip(map(key_of, TRIO), offers, strict=True))
    added = added_quotas(offered, length)
    quotas = {key: Quota(added=cards) for key, cards in added.items() if cards}
    draft = Table().genesis.id
    return {
        "draft": draft.hex(),
        "length": length,
        "offers": {key.hex(): cards for key, cards in offered.items()},
        "quotas": {key.hex(): cards for key, cards in added.items()},
        "spectators": [key_of("Di").hex()],
        "id": plan_id(draft, quotas, [key_of("Di")]).hex(),
    }


def _packed(data: bytes) -> Vector:
    return {"fields": as_json(msgpack.unpackb(data)), "bytes": data.hex()}


def _signed(raw: bytes, hashed: bytes) -> Vector:
    return _packed(raw[SIGNATURE_BYTES:]) | {"bytes": raw.hex(), "hash": hashed.hex()}


def _messages() -> list[Vector]:
    """One of each kind, then a commit that asks for a swap, and a regroup with an objection."""
    table = Table().play()
    swap = table.commits(swapper="Ada")
    objection = by("Ada", table.commit().regroups(WITHOUT_CY, objector="Ada"))
    table.lock().regroup(WITHOUT_CY, carry=["Cy"]).reveal().finish()
    # Only the game with reasons has a show. Every other kind is Ada's last in this one.
    by_kind = {m.kind: m for m in chain(*reasons().waves) if m.opening is not None}
    for wave in table.waves:
        message = by("Ada", wave)
        by_kind[message.kind] = message
    messages = [by_kind[kind] for kind in Kind]
    messages += [by("Ada", swap), objection]
    return [
        {"kind": message.kind.name.lower(), **_signed(message.raw, message.hash)}
        for message in messages
    ]


def _notes(table: Table) -> list[Vector]:
    presence, stance = _adas_notes(table)
    return [
        {"purpose": "presence", "scope": "", **_signed(presence.raw, presence.hash)},
        {"purpose": "stance", "scope": table.genesis.id.hex(), **_signed(stance.raw, stance.hash)},
    ]


def _adas_notes(table: Table) -> tuple[Note[Presence], Note[Stance]]:
    ada = identity("Ada")
    game = table.genesis.id
    seat = Seat(ada.key, "Ada", "Pair")
    presence = Presence(
        seat,
        table="Kitchen",
        links=frozenset(map(key_of, TRIO[1:])),
        addresses=("192.0.2.7:4000",),
        holds=(table.genesis.deck,),
        nonce=fixed_bytes("Ada's nonce"),
        changes=(("cards", 1, 10), ("game", 2, "one-of-us")),
        seen=as_pool([0, 9]),
        offer=Offer(serial=2, added=3),
        consents=fixed_bytes("a plan"),
        parcel=fixed_bytes("a parcel"),
        holds_genesis=game,
    )
    point = ada.whisper(key_of("Bo"), table.head.hash + b"\2", lambda size: bytes(range(size)))
    as_our_guest = Claim(key_of("Ada"), bot=False)
    ballots = Ballot(key_of("Cy"), 0, Vote.SKIP), Ballot(key_of("Gus"), 0, Vote.ADMIT, as_our_guest)
    stance = Stance(seat, game, ballots=ballots, point=point)
    presence_note = Board(ada, "presence", b"", Presence.read).post(presence)
    stance_note = Board(ada, "stance", game, Stance.read).post(stance)
    # A new board has nothing yet that these could repeat.
    assert presence_note and stance_note
    return presence_note, stance_note


def _frames(table: Table) -> list[Vector]:
    """One of each type, as Ada would send it to Bo just after the start."""
    game = table.genesis.id
    head = table.head
    presence, stance = _adas_notes(table)
    frames = (
        Frame.PRESENCE.of(presence.raw),
        Frame.CENSUS.of(tag(presence.hash)),
        Frame.WANT.of(table.genesis.deck, 0, MIN_CHUNK_BYTES),
        serve(table.deck, 0, MIN_CHUNK_BYTES),
        Frame.MESSAGES.of(game, [by("Ada", table.commits()).raw]),
        Frame.STANCE.of(game, stance.raw),
        Frame.HAVE.of(game, game, *head.rank, [head.hash, game], tag(stance.hash)),
        Frame.WAVES.of(game, [head.raws]),
        Frame.PROOF.of(game, [message.raw for message in two_faced(table, "Cy")]),
    )
    return [
        {"type": kind.name.lower(), **_packed(frame)}
        for kind, frame in zip(Frame, frames, strict=True)
    ]


def _commitment(pick: bytes) -> Vector:
    game, deal, secret = map(fixed_bytes, ("game", "deal", "secret"))
    given = {"game": game, "deal": deal, "key": key_of("Ada"), "secret": secret, "pick": pick}
    given["commitment"] = commitment(game, deal, key_of("Ada"), secret + pick)
    return {name: value.hex() for name, value in given.items()}


def _draw(cards: list[int]) -> Vector:
    secrets = {key_of(name): fixed_bytes(f"{name} draws from {len(cards)}") for name in TRIO}
    seed = digest("seed", *(secrets[key] for key in sorted(secrets)))
    return {
        "openings": {key.hex(): secret.hex() for key, secret in secrets.items()},
        "pool": pool_bytes(as_pool(cards)).hex(),
        "seed": seed.hex(),
        "card": cards[uniform("card", seed, len(cards))],
        "lot": uniform("lot", seed, len(secrets)),
    }


def _uniform(below: int) -> Vector:
    """The seed's first value is so high that the largest `n` has to throw it away."""
    seeds = (fixed_bytes(f"seed {n}") for n in range(100))
    seed = next(seed for seed in seeds if digest("card", seed, bytes(4))[0] > 0x80)
    value = uniform("card", seed, below)
    return {"purpose": "card", "seed": seed.hex(), "n": str(below), "value": str(value)}


def _check_words(names: tuple[str, ...]) -> Vector:
    nonces = {key_of(name): fixed_bytes(f"{name}'s nonce") for name in names}
    return {
        "nonces": {key.hex(): nonce.hex() for key, nonce in nonces.items()},
        "words": check_words(nonces),
    }
