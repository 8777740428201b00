"""What there is to translate: the templates in the source, and the built-in cards."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

import lanplay
from lanplay.decks.translated import builtin_cards, translatable

SOURCE = Path(lanplay.__file__).parent
# For each function, which of its arguments are templates, and which is a context.
KEYWORDS: dict[str, tuple[int | tuple[int, str], ...] | None] = {
    "tr": None,
    "tr_plural": (1, 2),
    "tr_as": ((1, "c"), 2),
}
_FOR_TRANSLATORS = ("Translators:",)


def messages() -> Catalog:
    catalogue = Catalog()
    for path in sorted(SOURCE.rglob("*.py"), key=Path.as_posix):
        # With no line number, an edit above a sentence changes no catalogue.
        place = [(path.relative_to(SOURCE).as_posix(), 0)]
        calls = extract_from_file(
            "python", path, KEYWORDS, comment_tags=_FOR_TRANSLATORS, strip_comment_tags=True
        )
        for _, template, comments, context in calls:
            catalogue.add(template, locations=place, auto_comments=comments, context=context)
        for name, phrase in _phrases(ast.parse(path.read_bytes())):
            catalogue.add(phrase, locations=place, auto_comments=[name])
    return catalogue


def cards() -> Catalog:
    catalogue = Catalog()
    for card in builtin_cards().values():
        for english in translatable(card).values():
            catalogue.add(english, context=card.id)
    return catalogue


def is_phrasebook(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and "Phrasebook" in map(ast.unparse, node.bases)


def _phrases(module: ast.Module) -> Iterator[tuple[str, str | tuple[str, str]]]:
    """Each member's name, which tells a translator what it is for, and its English."""
    for book in filter(is_phrasebook, module.body):
        for member in ast.iter_child_nodes(book):
            if isinstance(member, ast.Assign):
                yield ast.unparse(member.targets[0]), ast.literal_eval(member.value)
