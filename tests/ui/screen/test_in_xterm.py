"""A real game in a real terminal, judged by the pixels on its screen."""

import re
import sys

import pytest
from PIL import Image, ImageChops

from tests.ui.screen.desktop import open_desktop, require_a_desktop

MAGENTA, GREEN = (255, 0, 255), (0, 255, 0)
# Twice as many stripes and gaps as the 32 columns of half blocks could show.
STRIPES = 32


def striped(number):
    """The upper half has stripes, and the lower is green. Each number gives another photo."""
    photo = Image.new("RGB", (320, 240), GREEN)
    for left in range(0, 320, 320 // STRIPES):
        photo.paste(MAGENTA, (left, 0, left + 5, 120))
    photo.putpixel((160, 200), (0, 200 - 20 * number, 0))
    return photo


def where(screen, colour):
    """A mask of the pixels that are about this colour."""
    difference = ImageChops.difference(screen, Image.new("RGB", screen.size, colour))
    red, green, blue = difference.split()
    furthest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return furthest.point(lambda distance: 255 * (distance < 40))


def photo_on(screen):
    """The photo's width in pixels, if it is there once, whole and sharp. Otherwise 0."""
    magenta, green = where(screen, MAGENTA), where(screen, GREEN)
    box = ImageChops.lighter(magenta, green).getbbox()
    if box is None:
        return 0
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    upper_row = magenta.crop((left, top + height // 4, right, top + height // 4 + 1)).tobytes()
    lower_part = green.crop((left, bottom - height // 8, right, bottom))
    is_sharp = len(re.findall(b"\xff+", upper_row)) == STRIPES
    is_whole = lower_part.getextrema() == (255, 255) and abs(height - width * 3 / 4) < 6
    return width if is_sharp and is_whole else 0


def has_no_trace(screen):
    return where(screen, MAGENTA).getbbox() is None and where(screen, GREEN).getbbox() is None


@pytest.mark.slow
def test_xterm_shows_a_photo_sharply_and_keeps_none_of_it(tmp_path):
    require_a_desktop()
    photos = tmp_path / "photos"
    photos.mkdir()
    for number in range(3):
        striped(number).save(photos / f"IMG_000{number}.png")
    ended = tmp_path / "ended"
    game = [sys.executable, "-m", "lanplay", "demo", "--players", "3", "--deck", str(photos)]
    game += ["--cards", "1"]
    # Cells of 6 by 13 pixels. The shell stays, so that its screen can be looked at.
    xterm = ["xterm", "-ti", "vt340", "-fn", "fixed", "-geometry", "80x24+0+0", "-e"]
    shell = ["sh", "-c", '"$@"; echo $? > "$0"; exec cat', str(ended)]
    with open_desktop() as desktop:
        desktop.open(*xterm, *shell, *game)
        desktop.until(lambda screen: not has_no_trace(screen), pressing="Return")
        screen = desktop.until(photo_on)
        assert photo_on(screen) == 32 * 6

        desktop.until(has_no_trace, pressing="q")
        desktop.until(photo_on, pressing="n")

        desktop.xdotool("search", "--class", "xterm", "windowsize", "790", "590")
        desktop.until(lambda screen: photo_on(screen) > 48 * 6)

        desktop.until(lambda _: ended.exists() and ended.read_text(), pressing="q y")
        desktop.until(has_no_trace)
    assert ended.read_text() == "0\n"
