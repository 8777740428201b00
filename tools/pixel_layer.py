"""What the emulator lacks: it shows images by kitty's protocol, and passes over sixels."""

import re
import zlib
from base64 import b64decode
from typing import NamedTuple

import pyte
from PIL import Image

# Not the query, which the emulator prints, as some terminals do.
_PIXELS = re.compile(r"\x1b(P[^\x1b]*|_G(?!i=1,a=q)[^\x1b]*)\x1b\\")


class Placed(NamedTuple):
    """An image, and the cells that it is stretched over."""

    image: Image.Image
    top: int
    left: int
    columns: int
    rows: int


class PixelLayer:
    """Stands in front of the emulator's screen, which gets all the rest."""

    def __init__(self, screen: pyte.Screen) -> None:
        self.placed: dict[str, Placed] = {}
        self._screen = screen
        self._stream = pyte.Stream(screen)
        self._keys: dict[str, str] = {}
        self._data = ""

    def feed(self, output: str) -> None:
        """It must end with a whole sequence."""
        first, *rest = _PIXELS.split(output)
        self._stream.feed(first)
        for command, text in zip(rest[::2], rest[1::2], strict=True):
            if command.startswith("_G"):
                self._obey(command.removeprefix("_G"))
            self._stream.feed(text)

    def _obey(self, command: str) -> None:
        control, _, data = command.partition(";")
        for pair in control.split(","):
            key, value = pair.split("=")
            self._keys[key] = value
        self._data += data
        if self._keys.get("m") == "1":
            return
        keys = self._keys
        if keys["a"] == "d":
            del self.placed[keys["i"]]
        else:
            size = int(keys["s"]), int(keys["v"])
            image = Image.frombytes("RGBA", size, zlib.decompress(b64decode(self._data)))
            cursor = self._screen.cursor
            cells = int(keys["c"]), int(keys["r"])
            self.placed[keys["i"]] = Placed(image, cursor.y, cursor.x, *cells)
        self._keys = {}
        self._data = ""
