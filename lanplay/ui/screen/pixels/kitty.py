"""The commands of kitty's graphics protocol that show an image and take it away."""

import zlib
from base64 import b64encode

_CHUNK_CHARS = 4096
_QUICKEST_LEVEL = 1
# No answer is wanted, not even to an error.
_QUIET = "q=2"


def show(number: int, rgba: bytes, size: tuple[int, int], columns: int, rows: int) -> str:
    """The commands that show an image, stretched over so many cells from the cursor's."""
    width, height = size
    data = b64encode(zlib.compress(rgba, _QUICKEST_LEVEL)).decode()
    keys = f"a=T,i={number},f=32,o=z,s={width},v={height},c={columns},r={rows},C=1,"
    commands = []
    for start in range(0, len(data), _CHUNK_CHARS):
        end = start + _CHUNK_CHARS
        has_more = end < len(data)
        commands.append(f"\x1b_G{keys}{_QUIET},m={has_more:d};{data[start:end]}\x1b\\")
        # Only the first chunk describes the image.
        keys = ""
    return "".join(commands)


def delete(number: int) -> str:
    """The command that takes an image away, and frees the terminal's copy."""
    return f"\x1b_Ga=d,d=I,i={number},{_QUIET}\x1b\\"
