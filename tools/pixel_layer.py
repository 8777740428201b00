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
        more_is_to_come = self._keys.get("m") == "1"
        if more_is_to_come:
            return
        image_id = self._keys["i"]
        deletes = self._keys["a"] == "d"
        if deletes:
            del self.placed[image_id]
        else:
            self.placed[image_id] = self._at_the_cursor()
        self._keys = {}
        self._data = ""

    def _at_the_cursor(self) -> Placed:
        keys = self._keys
        width = int(keys["s"])
        height = int(keys["v"])
        image = Image.frombytes("RGBA", (width, height), zlib.decompress(b64decode(self._data)))
        cursor = self._screen.cursor
        return Placed(image, cursor.y, cursor.x, columns=int(keys["c"]), rows=int(keys["r"]))
