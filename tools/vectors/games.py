"""Whole games, good and bad. Each verdict is stated here, and never taken from the audit.

There is one generator for each verdict, which yields games by name. Damaged bytes and validly
signed waves that break the rules both come to "altered". A game's caveats are in `_CAVEATS`.
"""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lanplay.decks.cards import Card, Deck, Photo
from lanplay_protocol.crypto import SIGNATURE_BYTES
from lanplay_protocol.messages import Kind, Message, Wave
from lanplay_protocol.private import PrivateCard
from lanplay_protocol.roster import Roster
from tools.vectors.table import (
    BOT,
    DUO,
    ONE_CARD,
    PHOTO,
    PHOTOS,
    SHARP_PHOTO,
    TEXTS,
    TRIO,
    Table,
    fixed_bytes,
    key_of,
    roster_of,
)

Vector = dict[str, object]
FOUR = (*TRIO, "Di")
FAMILY = ("Ada", "Gus", "Hal", "Bo", BOT, "Cy")
WITHOUT_DI = roster_of(FOUR, absent=["Di"])
WITHOUT_CY = roster_of(TRIO, absent=["Cy"])
# Each caveat's kind, card and players. Every other game has none.
_CAVEATS: dict[str, list[tuple[str, int | None, Sequence[str]]]] = {
    "skipped and back": [("redraw", 1, ["Cy", "Ada", "Bo"])],
    "a withheld pick": [("pick-withheld", 1, ["Cy"])],
    "a leaver spoils a draw": [("redraw", 1, ["Di", *TRIO])],
    "a fork": [("redraw", 1, FOUR)],
    "a dropped pick": [("pick-dropped", 1, ["Di", *TRIO])],
    "a pick dropped after a redo": [("pick-dropped", 1, ["Di", *TRIO])],
    "a pick dropped while a player is behind": [("pick-dropped", 1, ["Di", *TRIO])],
    "a pick dropped after an objection": [("pick-dropped", 1, ["Di", *TRIO])],
    "an objection after assenting": [("pick-dropped", 1, ["Di", *TRIO])],
    "a dropped pick stays out when its owner is back": [("pick-dropped", 1, ["Di", *TRIO])],
    "a laptop's picks are dropped together": [
        ("pick-dropped", 1, ["Ada", "Gus", "Hal", *FAMILY[3:]])
    ],
    "a pass": [("pass", 1, ["Di"])],
    "a pass after a swap": [("pass", 2, ["Bo"])],
    "a pass on overtime": [("pass", None, ["Cy"])],
    "idle regroups": [("idle-regroups", 1, TRIO)],
    "a borrowed name": [("deck", None, TRIO)],
}


def transcripts() -> list[Vector]:
    vectors = [_sound(name, "fair", table) for name, table in _fair()]
    vectors += [_sound(name, "unfinished", table) for name, table in _unfinished()]
    vectors += [_sound(name, "cheated", table, cheat) for name, table, cheat in _cheated()]
    vectors += [_bare(name, "altered", data) for name, data in _damaged()]
    vectors += [_bare(name, "altered", table.transcript()) for name, table in _against_the_rules()]
    vectors += [_bare(name, "unreadable", data) for name, data in _unreadable()]
    return vectors


def by(name: str, wave: Wave) -> Message:
    return next(message for message in wave if message.author == key_of(name))


def _locked() -> Table:
    """The first card's picks are locked, and none is revealed."""
    return Table().play().commit(Cy=b"\2").lock()


def _fair() -> Iterator[tuple[str, Table]]:
    yield "plain", _locked().reveal().finish()
    yield "duo", Table(TRIO[:2], DUO).play().play(Ada=b"\1\4", Bo=b"\3\2").finish()
    yield "a changed pick", Table().play().commit(Bo=b"\3").lock(redo="Bo").finish()
    table = Table().play()
    yield "a swap", table.add(table.commits(swapper="Bo")).finish()
    yield "a latecomer", Table().regroup(roster_of(FOUR)).finish()
    yield "skipped and back", Table().commit().regroup(WITHOUT_CY).regroup(roster_of(TRIO)).finish()
    yield "a withheld pick", _locked().regroup(WITHOUT_CY).reveal().finish()
    yield "a carried opening", _locked().regroup(WITHOUT_CY, carry=["Cy"]).reveal().finish()
    table = Table(FOUR).commit().lock().regroup(roster_of(TRIO))
    yield "a leaver spoils a draw", table.reveal().finish()
    yield "a fork", Table(FOUR).commit().regroup(roster_of(TRIO, fork=True)).finish()
    yield from _with_a_dropped_pick()
    yield from _with_shared_laptops()
    yield "skipped before sealing", Table(FOUR).play().regroup(WITHOUT_DI).finish()
    yield "a pass", Table(FOUR).play().play(Di=None).finish()
    table = Table(TRIO[:2], {**DUO, "cards": 2}).play().play().play()
    table.add(table.commits(swapper="Ada"))
    yield "a pass after a swap", table.play().play(Bo=None).finish()
    table = Table().play().play(Ada=b"\1", Bo=b"\2", Cy=b"\3")
    yield "a pass on overtime", table.play(Ada=b"\2", Bo=b"\2", Cy=None).finish()
    yield "idle regroups", Table().regroup(roster_of(TRIO)).regroup(roster_of(TRIO)).finish()
    table = Table().regroup(roster_of(FOUR))
    yield "a regroup repeated in a race", table.regroup(roster_of(FOUR)).finish()
    yield from _with_other_cards()


def _with_other_cards() -> Iterator[tuple[str, Table]]:
    yield "a borrowed name", Table(deck=replace(TEXTS, name="One-of-Us")).finish()
    yield "a deck with a photo", Table(requested={"cards": 2, "target": 2}, deck=PHOTOS).finish()
    yield "added cards all come up", _mixed(5, Ada=1, Cy=2).finish()
    yield "a player's own deck", own_deck().finish()
    yield "a fair share of added cards", _mixed(4, Ada=1, Bo=5, Cy=4).finish()
    crowded = _mixed(7, Ada=3, Bo=9, Cy=9).play()
    crowded.add(crowded.commits(swapper="Bo"))
    yield "added cards, a swap and a draw past the span", crowded.finish()
    requested = {**ONE_CARD, "kinds": "pictures", "family": "on"}
    yield "pictures only", Table(requested=requested, deck=PHOTOS).finish()


def _sealed(names: Sequence[str] = FOUR) -> Table:
    """The first card's commit wave is complete, and nothing is locked."""
    return Table(names).play().commit()


def _with_a_dropped_pick() -> Iterator[tuple[str, Table]]:
    yield "a dropped pick", _sealed().regroup(WITHOUT_DI).reveal().finish()
    table = _sealed().lock(redo="Bo")
    yield "a pick dropped after a redo", table.regroup(WITHOUT_DI).finish()
    yield "a pick dropped after an objection", _sealed().regroup(WITHOUT_DI, objector="Bo").finish()
    yield "a pick dropped while a player is behind", _with_bo_behind().finish()
    table = _sealed().regroup(WITHOUT_DI).regroup(roster_of(FOUR))
    yield "a dropped pick stays out when its owner is back", table.reveal().finish()
    table = _sealed(FAMILY).regroup(roster_of(FAMILY, absent=["Hal"]))
    yield "a laptop's picks are dropped together", table.reveal().finish()


def _with_bo_behind() -> Table:
    """Bo's regroup names the wave before the commits, so the round goes back to its commit."""
    table = _sealed()
    regroups = {message.author: message for message in table.regroups(WITHOUT_DI)}
    regroups[key_of("Bo")] = by("Bo", table.regroups(WITHOUT_DI, steps_back=1))
    table.add(tuple(regroups.values()))
    return table.add(table.signed(Kind.SETTLE))


def _with_shared_laptops() -> Iterator[tuple[str, Table]]:
    yield "guests and a bot", Table(FAMILY).finish()
    lid_closed = roster_of(FAMILY, absent=FAMILY[:3])
    yield "two laptops go on without a family", Table(FAMILY).regroup(lid_closed).finish()
    names = ("Ada", "Gus", "Hal", "Bo")
    without_ada = roster_of(names, absent=["Ada"])
    handover = replace(roster_of(names), voters=without_ada.voters)
    yield "a vote is handed over", Table(names).regroup(handover).regroup(without_ada).finish()


def _mixed(cards: int, **added: int) -> Table:
    """A game of that many cards, to which each named player adds some of their own."""

    def cards_of(name: str) -> list[Card]:
        return [Card(f"{name}-{n}", "text", f"{name}-{n}") for n in range(added[name])]

    by_name = {name: cards_of(name) for name in added}
    return Table(requested={"cards": cards, "target": 1}, added=by_name)


def own_deck() -> Table:
    """A game with Bo's own deck, which has two photos. Cy adds a card."""
    deck = replace(PHOTOS, cards=(*PHOTOS.cards, SHARP_PHOTO, TEXTS.cards[1]))
    added = {"Cy": [Card("added-5", "text", "Hums")]}
    return Table(requested={"cards": 4, "target": 1}, deck=deck, added=added, deck_owner="Bo")


def _with_wrong_cards() -> Iterator[tuple[str, bytes]]:
    table = own_deck().play()
    ((number, drawn),) = table.drawn.items()
    undrawn = next(card for card in table.private if card != drawn)
    drawn_by_wave: dict[str, dict[int, PrivateCard]] = {
        "a drawn card is missing": {},
        "an undrawn card in its place": {number: undrawn},
        "an undrawn card as well": {1: undrawn, number: drawn},
        "a card twice": {1: drawn, number: drawn},
        "another salt": {number: replace(drawn, salt=fixed_bytes("other"))},
    }
    for name, cards in drawn_by_wave.items():
        table.drawn = cards
        yield name, table.transcript()


def _unfinished() -> Iterator[tuple[str, Table]]:
    yield "only a start", Table()
    yield "stopped after a lock", _locked()
    yield "a fork with no majority", Table().regroup(roster_of(["Ada"], fork=True))
    yield "a show", reasons()


def reasons() -> Table:
    table = Table(TRIO[:2], {"game": "orangino", "variant": "reasons", "turns": 1})
    return table.play().play(Ada=b"\4", Bo=b"\2")


def _cheated() -> Iterator[tuple[str, Table, str]]:
    table = Table().commit()
    table.accuse(
        table.message("Cy", Kind.LOCK, False, False, None),
        table.message("Cy", Kind.LOCK, False, True, None),
    )
    yield "two messages", table, "Cy"
    table = Table().commit().lock()
    older = table.regroups(WITHOUT_CY, steps_back=2)
    yield "an old head", table.accuse(by("Bo", table.waves[-1]), by("Bo", older)), "Bo"
    table = _sealed()
    assent = by("Bo", table.locks())
    table.regroup(WITHOUT_DI, objector="Bo")
    objection = by("Bo", table.waves[-2]).objection
    assert objection is not None
    yield "an objection after assenting", table.accuse(assent, objection), "Bo"
    yield "a pick out of range", Table().play().play(Cy=b"\x09").finish(), "Cy"
    table = Table(FOUR)
    other = table.message("Di", Kind.COMMIT, table.round.task.packed, fixed_bytes("other"), None)
    table.accuse(by("Di", table.commits()), other).regroup(roster_of(TRIO, fork=True))
    yield "a fork without the cheat", table.finish(), "Di"


def _damaged() -> Iterator[tuple[str, bytes]]:
    table = Table().commit().lock()
    whole = table.transcript()
    start, commits, locks = table.waves

    def with_waves(*waves: Wave) -> bytes:
        table.waves = list(waves)
        return table.transcript()

    neighbours_signature = commits[1].raw[:SIGNATURE_BYTES]
    forged = replace(commits[0], raw=neighbours_signature + commits[0].raw[SIGNATURE_BYTES:])
    yield "cut short", whole[:-1]
    yield "a byte too many", whole + b"\0"
    yield "another card", whole.replace(b"Always late", b"Always lame")
    with_photo = Table(deck=PHOTOS).transcript()
    yield "another pixel", with_photo.replace(bytes(range(18)), bytes(range(1, 19)))
    yield "the wrong first line", _mixed(2, Bo=1).transcript().replace(b" 2\n", b" 1.1\n", 1)
    yield "another name", whole.replace(b"\xa3Ada", b"\xa3Eve", 1)
    yield "no wave", with_waves()
    yield "a wrong signature", with_waves(start, (forged, *commits[1:]))
    yield "a dropped message", with_waves(start, commits[1:])
    yield "messages out of order", with_waves(start, commits[::-1])
    yield "a dropped wave", with_waves(start, locks)
    yield "a repeated wave", with_waves(start, start)
    yield from _with_wrong_cards()


def _against_the_rules() -> Iterator[tuple[str, Table]]:
    """Games that break a rule, though every signature in them is valid."""
    table = Table().commit()
    yield "no lock", table.force(table.signed(Kind.REVEAL, lambda name: [table.openings[name]]))
    table = Table().commit().lock()
    table.openings["Bo"] = fixed_bytes("other")
    yield "another opening", table.force(table.reveals())
    table = Table()
    yield "a swap in a draw", table.force(table.commits(swapper="Bo"))
    table = Table()
    yield "a regroup by a minority", table.force(table.regroups(roster_of(["Ada"])))
    yield from _against_the_laptops()
    table = _sealed().regroup(WITHOUT_DI)
    task = table.round.task.packed
    new_picks = table.signed(Kind.COMMIT, lambda name: (task, fixed_bytes(name), None))
    yield "new picks after a dropped one", table.force(new_picks)
    table = Table().commit()
    yield "a regroup from an old head", table.force(table.regroups(WITHOUT_CY, steps_back=1))
    table = Table()
    yield "a fork with a stranger", table.force(table.regroups(roster_of(FOUR, fork=True)))
    yield from _with_false_proofs()
    yield from _with_bad_photos()


def two_faced(table: Table, name: str) -> tuple[Message, Message]:
    """Two different messages by that player, for the same place in the game."""
    return table.message(name, Kind.SETTLE), table.message(name, Kind.CLOSE)


def _with_false_proofs() -> Iterator[tuple[str, Table]]:
    table = Table()
    start = table.waves[0][0]
    yield "a proof of nothing", table.accuse(start, start)
    table = Table()
    yield "a proof against a stranger", table.accuse(*two_faced(table, "Di"))
    yield "a proof from another game", Table().accuse(*two_faced(Table(FOUR), "Bo"))


def _with_bad_photos() -> Iterator[tuple[str, Table]]:
    cards = {
        "a photo with too few pixels": replace(PHOTO, photo=Photo(2, 3, bytes(17))),
        "a photo too wide": replace(PHOTO, photo=Photo(81, 1, bytes(243))),
        "a pixel outside the palette": replace(SHARP_PHOTO, photo=_with_one_colour()),
        "a photo on a text": replace(PHOTO, kind="text"),
    }
    for name, card in cards.items():
        yield name, Table(deck=Deck("photos", (card,)))


def _with_one_colour() -> Photo:
    assert SHARP_PHOTO.photo is not None
    return replace(SHARP_PHOTO.photo, palette=bytes(3))


def _against_the_laptops() -> Iterator[tuple[str, Table]]:
    whole = roster_of(FAMILY)
    family = roster_of(FAMILY[:3])
    table = Table(FAMILY)
    yield "a regroup by most seats, on one laptop", table.force(table.regroups(family))
    table = Table(FAMILY)
    other_seats = roster_of(("Gus", "Hal", "Bo"))
    yield "a regroup by a laptop without its voter", table.force(table.regroups(other_seats))
    table = Table(FAMILY)
    seats = tuple(replace(seat, owner=None) for seat in whole.seats)
    apart = Roster.of(seats, whole.present)
    yield "guests become laptops", table.force(table.regroups(apart))


def _unreadable() -> Iterator[tuple[str, bytes]]:
    yield "empty", b""
    yield "no transcript", b"Milk, eggs, crisps\n"
    yield "a later format", b"lanplay transcript 3\n\x90"


def _sound(name: str, verdict: str, table: Table, *cheats: str) -> Vector:
    return _bare(name, verdict, table.transcript()) | {
        "fingerprint": table.head.play.deal[:16].hex(" ", 2),
        "cheats": [key_of(cheat).hex() for cheat in cheats],
        "cards": table.cards,
        "rounds": table.rounds,
        "caveats": [
            {"kind": kind, "card": card, "players": players}
            for kind, card, players in _CAVEATS.get(name, ())
        ],
    }


def _bare(name: str, verdict: str, data: bytes) -> Vector:
    """A vector in which a verifier finds nothing but the verdict."""
    nothing: Vector = {"fingerprint": None, "cheats": [], "cards": [], "rounds": [], "caveats": []}
    return {"name": name, "verdict": verdict, **nothing, "base64": base64.b64encode(data).decode()}
