"""Each reader under test, the one error that it may raise, and inputs to start from."""

import base64
import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from pathlib import Path
from random import Random
from typing import Any

from nacl.signing import SigningKey

from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay.net import adverts, certificate, wire
from lanplay.net.errors import BadFrame
from lanplay.session.play.match_journal import JournalHeader
from lanplay.storage.journal import HEADER, JournalError, Stored, pack_batch, parse_journal
from lanplay.ui.json.commands import COMMANDS, parse_command
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import parse_message
from lanplay_protocol.records import Progress, Record, pack_record, read_record
from lanplay_protocol.signer import Choice
from tools.fuzz import peers, transcripts
from tools.fuzz.bench import GAMES, OTHERS, Bench, journal_of, require
from tools.fuzz.dice import Dice
from tools.vectors.table import PHOTOS, TEXTS, TRAITS, Table

# Cuts one input into records, so that no checksum stands between the fuzzer and them.
_SEPARATOR = b"<record>"
_MOST_LINES = 20
_PIECE_BYTES = 7


@dataclass(frozen=True)
class Target:
    """A reader to fuzz, and inputs to start from."""

    run: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


def _link(data: bytes) -> None:
    for read in (wire.split_preamble, wire.parse_hello, certificate.key_in):
        with contextlib.suppress(BadFrame):
            read(data)
    with contextlib.suppress(BadFrame):
        whole = wire.FrameReader().feed(data)
        reader = wire.FrameReader()
        pieces = []
        for at in range(0, len(data), _PIECE_BYTES):
            pieces += reader.feed(data[at : at + _PIECE_BYTES])
        require(whole == pieces, "frames depend on how the stream was cut")


def _link_seeds() -> list[bytes]:
    own = certificate.certificate_for(SigningKey(bytes(32)))
    frames = b"".join(map(wire.encode_frame, (b"", b"frame", bytes(300))))
    preamble = wire.Preamble(wire.LINK_VERSION, own).encode()
    return [own, preamble, wire.Hello(4000, bytes(8)).encode(), frames]


def _advert(data: bytes) -> None:
    """The input is a port, an IPv4 and an IPv6 address, and then entries with a NUL between."""
    port = int.from_bytes(data[:2])
    ipv4 = data[2:6]
    ipv6 = data[6:22]
    addresses = [str(ip_address(part)) for part in (ipv4, ipv6) if len(part) in (4, 16)]
    entries = {}
    for entry in data[22:].split(b"\0"):
        key, _, value = entry.partition(b"=")
        entries[key] = value
    with contextlib.suppress(BadFrame):
        adverts.parse_advert("name", entries, port, addresses)


def _advert_seeds() -> list[bytes]:
    port = (4000).to_bytes(2)
    ipv4 = ip_address("192.0.2.7").packed
    ipv6 = b"\xfe\x80".ljust(16, b"\1")
    return [port + ipv4 + ipv6 + b"v=2\0k=" + b"0" * 64]


def _message(data: bytes) -> None:
    with contextlib.suppress(ProtocolError):
        parse_message(data).verify()


def _deck(data: bytes) -> None:
    with contextlib.suppress(LanplayError):
        unpack_deck(data)


def _journal(data: bytes) -> None:
    with contextlib.suppress(JournalError):
        parse_journal(data)
    records = data.split(_SEPARATOR)
    for record in records:
        with contextlib.suppress(ProtocolError):
            read_record(record)
    stored = parse_journal(HEADER + pack_batch(records))
    require(stored.records == records, "a journal reads back differently")
    # The file's name gives the game, so it needn't fit the first record.
    game = bytes(32)
    name_fits = len(data) % 8 != 0
    if name_fits:
        with contextlib.suppress(JournalError):
            game = JournalHeader.read(Stored(records)).genesis.id
    bench = Bench(records, game)
    if not bench.seat.done:
        bench.meet(OTHERS[:1])
        bench.wait(1.0)


def _journal_seeds() -> list[bytes]:
    table = Table().play()
    extras: list[Record] = [Choice(table.head.hash, "pick", b"\1"), Progress(5, False)]
    extras += table.waves[1:]
    longer = (*journal_of(0), *map(pack_record, extras))
    journals = [longer, *map(journal_of, range(len(GAMES)))]
    file = HEADER + pack_batch(longer[:2]) + pack_batch(longer[2:]) + bytes(40)
    return [*map(_SEPARATOR.join, journals), file]


def _json_lines(data: bytes) -> None:
    """An empty first line stands for the lobby. The length of any other chooses a game."""
    stage, *lines = data.split(b"\n")
    if stage:
        bench = peers.bench_in_game(len(stage))
        peers.Peers(bench, Dice(bytes(8))).play()
    else:
        bench = peers.bench_in_lobby()
    for line in lines[:_MOST_LINES]:
        with contextlib.suppress(LanplayError):
            command = parse_command(line)
            if not bench.seat.done:
                bench.command(command)


def _json_seeds() -> list[bytes]:
    settings = {"cards": 3, "variant": "duo", "colours": ["red"], "only": "a\nb", "order": ""}
    values = ("Bo", True, [1, 4], settings, {"game": "orangino", "only": ["Calm"]}, "\ud800")
    scripts = [
        "\n".join(json.dumps({"do": do, "id": 1, "value": value}) for value in values)
        for do in COMMANDS
    ]
    return [f"{stage}\n{script}".encode() for stage in ("", "game") for script in scripts]


@cache
def _vectors() -> Any:
    return json.loads((Path(__file__).parents[2] / "protocol" / "vectors.json").read_bytes())


def _message_seeds() -> list[bytes]:
    return [bytes.fromhex(message["bytes"]) for message in _vectors()["messages"]]


def _deck_seeds() -> list[bytes]:
    return [pack_deck(deck) for deck in (TEXTS, TRAITS, PHOTOS)]


def _transcript_seeds() -> list[bytes]:
    return [base64.b64decode(each["base64"]) for each in _vectors()["transcripts"]]


def _throws() -> list[bytes]:
    """For targets that read their input as choices. Zeros choose an honest game."""
    chance = Random(0)
    mostly_zeros = [0] * 256 + list(range(256))
    return [bytes(120), *(bytes(chance.choices(mostly_zeros, k=250)) for _ in range(15))]


TARGETS = {
    "link": Target(_link, _link_seeds),
    "advert": Target(_advert, _advert_seeds),
    "message": Target(_message, _message_seeds),
    "deck": Target(_deck, _deck_seeds),
    "journal": Target(_journal, _journal_seeds),
    "transcript": Target(transcripts.transcript, _transcript_seeds),
    "signed-transcript": Target(transcripts.signed_transcript, _throws),
    "lobby": Target(peers.in_lobby, _throws),
    "game": Target(peers.in_game, _throws),
    "json-lines": Target(_json_lines, _json_seeds),
}
