"""lanplay, noting each frame that it sends and each flush of a disk. Too slow for timed runs."""

import json
import os
import sys
import time
from unittest.mock import patch

from lanplay.cli import main
from lanplay.net.network import Network
from lanplay.storage.home import Home
from lanplay_protocol.codec import HASH_BYTES, KEY_BYTES, MAX_ITEMS, unpack
from lanplay_protocol.crypto import SIGNATURE_BYTES, Identity
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame
from lanplay_protocol.messages import parse_message

TALLY_FILE = "tally.jsonl"


def count(payload: bytes, own_key: bytes) -> dict[str, int]:
    """Relayed is whatever carries another's signature, repairs included."""
    fields = unpack(payload, MAX_FRAME_BYTES)
    kind, authors = Frame(fields.number()), []
    if kind >= Frame.MESSAGES:
        fields.blob(HASH_BYTES)
    if kind is Frame.MESSAGES:
        raws = fields.blobs(MAX_ITEMS, SIGNATURE_BYTES, MAX_FRAME_BYTES)
        authors = [parse_message(raw).author for raw in raws]
    elif kind in (Frame.PRESENCE, Frame.STANCE):
        body = fields.blob(SIGNATURE_BYTES, MAX_FRAME_BYTES)[SIGNATURE_BYTES:]
        authors = [unpack(body, MAX_FRAME_BYTES).blob(KEY_BYTES)]
    relayed = kind is Frame.WAVES or any(author != own_key for author in authors)
    return {"frames": 1, "messages": len(authors), "bytes": len(payload), "relayed": relayed}


def run() -> int:
    if sys.platform != "linux":
        raise NotImplementedError
    home = Home()
    own_key, send, flush = Identity(home.seed()).key, Network.send, os.fdatasync

    def note(counts: dict[str, int]) -> None:
        print(json.dumps([time.perf_counter(), counts]), file=tally, flush=True)

    def counted_send(network: Network, key: bytes, payload: bytes) -> None:
        note(count(payload, own_key))
        send(network, key, payload)

    def counted_flush(descriptor: int) -> None:
        note({"flushes": 1})
        flush(descriptor)

    with (
        (home.path / TALLY_FILE).open("w") as tally,
        patch.object(Network, "send", counted_send),
        patch.object(os, "fdatasync", counted_flush),
    ):
        return main()


if __name__ == "__main__":
    sys.exit(run())
