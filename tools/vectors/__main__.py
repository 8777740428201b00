"""Writes the vectors. A change to an existing one means that version 1 has been broken."""

import json
from pathlib import Path

from lanplay_protocol import LABEL_VERSION
from tools.vectors.games import transcripts
from tools.vectors.parts import parts

FORMAT = 1
PATH = Path(__file__).parents[2] / "protocol" / "vectors.json"
_ABOUT = [
    "Test vectors for docs/protocol-reference.md. The keys are public: never play with them.",
    'Bytes are hex, and whole transcripts base64. In `fields`, a msgpack bin is {"bin": hex}.',
    "For a message or a note, `bytes` is the signature and then the body that `fields` encodes.",
    "A frame's `bytes` are its payload, without the four bytes of length before it.",
    "In a transcript, `cards` holds the ids of the cards in the order in which they were drawn.",
    "In `uniform`, numbers are decimal strings. In `rounds`, a withheld or invalid pick is null.",
]


def _laid_out(value: object) -> str:
    """One vector on each line, so that a diff shows which one changed."""
    if isinstance(value, list):
        lines = ",\n".join(f"  {json.dumps(item)}" for item in value)
        return f"[\n{lines}\n ]"
    return json.dumps(value)


def main() -> None:
    heading = {"format": FORMAT, "protocol": LABEL_VERSION, "about": _ABOUT}
    vectors = {**heading, **parts(), "transcripts": transcripts()}
    sections = ",\n".join(
        f" {json.dumps(name)}: {_laid_out(value)}" for name, value in vectors.items()
    )
    PATH.write_bytes(f"{{\n{sections}\n}}\n".encode())
    print(f"Wrote {PATH}: {PATH.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
