"""The stored vectors, for the tests that read them."""

import base64
import io
import json
from pathlib import Path

import msgpack

ROOT = Path(__file__).parents[2]
VECTORS = json.loads((ROOT / "protocol" / "vectors.json").read_bytes())
TRANSCRIPTS = {each["name"]: each for each in VECTORS["transcripts"]}


def stored(name: str) -> bytes:
    return base64.b64decode(TRANSCRIPTS[name]["base64"])


def records_of(transcript: bytes) -> list:
    return list(msgpack.Unpacker(io.BytesIO(transcript.partition(b"\n")[2])))
