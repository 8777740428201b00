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
_PROSE = re.compile(
    r"""
      [A-Za-z]{2}[,.:]?\ [A-Za-z0]  # a word, and then another or a filled-in value
    | 0\ [A-Za-z]{2}                # a filled-in value, and then a word
    | ^[A-Z][a-z]+[.!?:…]$          # a sentence of one word
    """,
    re.VERBOSE,
)
# The screen's styles, such as "bold reverse blue".
_STYLE = re.compile(r"(bold reverse|reverse bold|bold)( \w+)?|\S+ bg:0")
# The two exceptions end a connection, and only the log says why.
_LOGGING = ("debug", "info", "warning", "exception", "log", "BadFrame", "ConnectionLost")
# `tr_plural` has two templates, and `tr_as` a context and a template.
_TEMPLATE_ARGUMENTS = {"tr": 1, "tr_plural": 2, "tr_as": 2}
# Modules whose strings are for programs.
_IN_ENGLISH = ("ui/json/face.py", "ui/json/commands.py")


def bypasses(path: Path) -> list[str]:
    if path.as_posix().endswith(_IN_ENGLISH):
        return []
    text = path.read_text("utf-8")
    found = _found(ast.parse(text), _excused_lines(text))
    return [f"{path}:{line}: {what}" for line, what in found]


def _excused_lines(text: str) -> set[int]:
    excused = set()
    for number, line in enumerate(text.splitlines(), start=1):
        if line.lstrip().startswith("#") and _EXCUSE in line:
            excused.add(number + 1)
        elif _EXCUSE in line:
            excused.add(number)
    return excused


def _found(node: ast.AST, excused: set[int]) -> Iterator[tuple[int, str]]:
    """Each bypass in this node and below it, with its line."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_excused = getattr(node, "lineno", None) in excused
    if is_docstring or is_excused or is_phrasebook(node):
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func).split(".")[-1]
        if name in _LOGGING:
            return
        if name in KEYWORDS:
            templates = node.args[: _TEMPLATE_ARGUMENTS[name]]
            if not all(isinstance(template, ast.Constant) for template in templates):
                yield node.lineno, "a template must be written out in the call"
            children = [child for child in children if child not in templates]
    elif isinstance(node, ast.Constant | ast.JoinedStr):
        text = _text_of(node)
        if _PROSE.search(text) and not _STYLE.fullmatch(text):
            yield node.lineno, text
        if _holds_a_template(node):
            yield node.lineno, "a template inside an f-string is never extracted"
        children = [child for child in children if not isinstance(child, ast.Constant)]
    for child in children:
        yield from _found(child, excused)


def _holds_a_template(node: ast.AST) -> bool:
    calls = [each for each in ast.walk(node) if isinstance(each, ast.Call)]
    return any(ast.unparse(call.func) in KEYWORDS for call in calls)


def _text_of(node: ast.expr) -> str:
    """With 0 for each value that is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text_of(part) for part in node.values)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return "0"


def main(names: list[str]) -> int:
    paths = [Path(name) for name in names] or sorted(SOURCE.rglob("*.py"))
    found = [bypass for path in paths for bypass in bypasses(path)]
    print(*found, f"{len(found)} found", sep="\n")
    if found:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
