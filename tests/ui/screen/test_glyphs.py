"""Windows' classic console has no fallback font, and shows a box for what Consolas lacks."""

import ast
import json
import unicodedata
from pathlib import Path

import pytest

import lanplay
from lanplay.ui.output import nearest_ascii

SOURCE = Path(lanplay.__file__).parent
# Windows Glyph List 4, which Windows' fonts cover, holds these code pages and a few more symbols.
CODE_PAGES = ("cp437", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257")
WGL4 = {char for page in CODE_PAGES for char in bytes(range(256)).decode(page, "ignore")}
WGL4 |= set("←↑→↓↔↕▲►▼◄□▪▫▬◊○●◘◙◦☺☻☼♀♂♠♣♥♦♪♫−≠′″‼⅛⅜⅝⅞")
# Consolas has all of the box drawing block too. The replacement character stands for a loss anyway.
SAFE = WGL4 | set(map(chr, range(0x2500, 0x2580))) | {"\ufffd"}


def strings_in(path):
    """All but docstrings and regular expressions, which are never drawn."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    never_drawn = {
        part
        for node in nodes
        if (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re."))
        for part in ast.walk(node)
    }
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return [c.value for c in constants if isinstance(c.value, str) and c not in never_drawn]


def visible(strings):
    return {char for char in "".join(strings) if unicodedata.category(char)[0] not in "CMZ"}


def glyphs_by_file():
    for path in SOURCE.rglob("*.py"):
        # The readers of decks name what they look for in people's files, and a browser has fonts.
        if path.parent.name not in ("decks", "readers", "export"):
            yield path.name, visible(strings_in(path))
    for path in SOURCE.rglob("*.po"):
        yield str(path), visible(path.read_text(encoding="utf-8"))
    for path in SOURCE.rglob("*.json"):
        yield path.name, visible(json.dumps(json.loads(path.read_bytes()), ensure_ascii=False))


@pytest.mark.slow
def test_every_glyph_of_ours_is_in_consolas():
    drawn = [(name, glyph) for name, glyphs in glyphs_by_file() for glyph in glyphs]
    assert "█" in {glyph for _, glyph in drawn}
    assert [(name, glyph) for name, glyph in drawn if glyph not in SAFE] == []


def test_every_symbol_of_the_screen_has_a_stand_in_where_there_is_only_ascii():
    drawn = visible(text for path in SOURCE.glob("ui/screen/**/*.py") for text in strings_in(path))
    symbols = {glyph for glyph in drawn if unicodedata.category(glyph) in ("So", "Sm")}
    assert "█" in symbols
    assert [glyph for glyph in symbols - {"\ufffd"} if nearest_ascii(glyph) == "?"] == []
