"""Finds prose in the source that would reach a player without passing through a catalogue.

It sees every line, also errors that no test brings to a screen. It can't tell a single word from
a name in the code: the suite's pseudo-language finds those.

    python -m tools.catalogues.bypasses [FILE…]
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.catalogues.extraction import KEYWORDS, SOURCE, is_phrasebook

# Marks a statement or function that no player reads, with the reason, on the line above or its own.
_EXCUSE = "# untranslated:"
_PROSE = re.compile(r"[A-Za-z]{2}[,.:]? [A-Za-z0]|0 [A-Za-z]{2}|^[A-Z][a-z]+[.!?:…]$")
# The screen's styles, such as "bold reverse blue".
_STYLE = re.compile(r"(bold reverse|reverse bold|bold)( \w+)?|\S+ bg:0")
# The two exceptions end a connection, and only the log says why.
_LOGGING = ("debug", "info", "warning", "exception", "log", "BadFrame", "ConnectionLost")
# Modules whose strings are for programs, or must run with nothing installed.
_IN_ENGLISH = ("ui/json_face.py", "bundle/installer.py")


def bypasses(path: Path) -> list[str]:
    if path.as_posix().endswith(_IN_ENGLISH):
        return []
    text = path.read_text("utf-8")
    excused = {
        number + line.lstrip().startswith("#")
        for number, line in enumerate(text.splitlines(), 1)
        if _EXCUSE in line
    }
    return [f"{path}:{line}: {what}" for line, what in _found(ast.parse(text), excused)]


def _found(node: ast.AST, excused: set[int]) -> Iterator[tuple[int, str]]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or is_phrasebook(node) or getattr(node, "lineno", 0) in excused:
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in _LOGGING:
            return
        if name in KEYWORDS:
            templates = node.args[: 1 if name == "tr" else 2]
            if not all(isinstance(template, ast.Constant) for template in templates):
                yield node.lineno, "a template must be written out in the call"
            children = [child for child in children if child not in templates]
    elif isinstance(node, ast.Constant | ast.JoinedStr):
        if _PROSE.search(text := _text_of(node)) and not _STYLE.fullmatch(text):
            yield node.lineno, text
        calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
        if any(ast.unparse(call.func) in KEYWORDS for call in calls):
            yield node.lineno, "a template inside an f-string is never extracted"
        children = [child for child in children if not isinstance(child, ast.Constant)]
    for child in children:
        yield from _found(child, excused)


def _text_of(node: ast.expr) -> str:
    """With 0 for each value that is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_text_of, node.values))
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else "0"


if __name__ == "__main__":
    paths = list(map(Path, sys.argv[1:])) or sorted(SOURCE.rglob("*.py"))
    found = [bypass for path in paths for bypass in bypasses(path)]
    print(*found, f"{len(found)} found", sep="\n")
    sys.exit(bool(found))
