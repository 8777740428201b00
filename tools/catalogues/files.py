"""A language's catalogues on the disk: bringing them up to date, and finding what is wrong.

The source gives a template, which is a catalogue with only the English. A language's catalogue must
hold a translation of each of its entries, and nothing else.

A new game is the one exception. Until a language translates the first of its sentences, none of
them counts as missing, and the game plays in English. From then on all are needed, so that no game
is left half in one language and half in another.
"""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from lanplay.i18n.language import CARDS_DOMAIN, CATALOGUES, MESSAGES_DOMAIN
from tools.catalogues import extraction

# gettext's header must hold a date. A fixed one makes the files the same on every run.
_DATE = datetime(2026, 12, 26, tzinfo=UTC)
# The modules in `lanplay/games` that every language must translate, even before it has begun to.
_ALWAYS_TRANSLATED = ("one_of_us", "orangino", "base")


def templates() -> dict[str, Catalog]:
    return {MESSAGES_DOMAIN: extraction.messages(), CARDS_DOMAIN: extraction.cards()}


def path_of(code: str, domain: str) -> Path:
    return CATALOGUES / code / "LC_MESSAGES" / f"{domain}.po"


def read(code: str, domain: str) -> Catalog:
    """Empty for a new language."""
    path = path_of(code, domain)
    text = b""
    if path.exists():
        text = path.read_bytes()
    return read_po(io.BytesIO(text), code, abort_invalid=True)


def following(template: Catalog, old: Catalog) -> Catalog:
    """The template's entries, in its order, with each translation that still has its English."""
    new = _empty(old.locale)
    for wanted in _entries(template):
        entry = wanted.clone()
        known = _same_entry(old, wanted)
        if known:
            entry.string = known.string
            entry.user_comments = known.user_comments
            if known.fuzzy:
                entry.flags.add("fuzzy")
        new[entry.id] = entry
    return new


def _empty(locale: Locale | None) -> Catalog:
    return Catalog(
        locale,
        header_comment="",
        project="lanplay",
        version="1",
        msgid_bugs_address="none",
        creation_date=_DATE,
        revision_date=_DATE,
        last_translator="a language model",
        language_team="none",
        fuzzy=False,
    )


def write(code: str, domain: str, catalogue: Catalog) -> None:
    path = path_of(code, domain)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))


def compiled(catalogue: Catalog) -> bytes:
    """The game reads this form, since parsing the other would slow every launch."""
    # Babel would fill an empty plural with English, and the wrong language's rule would choose.
    translated = _empty(catalogue.locale)
    for entry in _entries(catalogue):
        if _is_begun(entry):
            translated[entry.id] = entry
    file = io.BytesIO()
    write_mo(file, translated)
    return file.getvalue()


def faults(catalogue: Catalog, template: Catalog) -> Iterator[str]:
    for entry in _entries(catalogue):
        if _same_entry(template, entry) is None:
            yield f"stale: {entry.id!r}"
    in_english = games_in_english(catalogue, template)
    for wanted in _entries(template):
        found = _same_entry(catalogue, wanted)
        if found and _is_complete(found, catalogue):
            if not _keeps_placeholders(_forms(found.string), _forms(wanted.id)):
                yield f"placeholders differ: {wanted.id!r}"
        elif not _is_only_of(wanted, in_english):
            yield f"missing: {wanted.id!r}"


def games_in_english(catalogue: Catalog, template: Catalog) -> set[str]:
    """The modules of the new games that this language has not begun to translate."""
    games = set()
    begun = set()
    for wanted in _entries(template):
        owners = _owners(wanted)
        # A sentence that others share may have been translated for their sake.
        if len(owners) != 1:
            continue
        (game,) = owners
        if game is None or game in _ALWAYS_TRANSLATED:
            continue
        games.add(game)
        found = _same_entry(catalogue, wanted)
        if found and _is_begun(found):
            begun.add(game)
    return games - begun


def _owners(entry: Message) -> set[str | None]:
    """For each place where it is written, the game's module, or None outside `lanplay/games`."""
    owners: set[str | None] = set()
    for path, _ in entry.locations:
        folder, _, rest = path.partition("/")
        if folder == "games":
            module = rest.split("/")[0].removesuffix(".py")
            owners.add(module)
        else:
            owners.add(None)
    return owners


def _is_only_of(entry: Message, games: set[str]) -> bool:
    owners = _owners(entry)
    return bool(owners) and owners <= games


def _same_entry(catalogue: Catalog, entry: Message) -> Message | None:
    """The one with the same English. Babel looks an entry up by its singular alone."""
    found = catalogue.get(entry.id, entry.context)
    if found is None or found.id != entry.id:
        return None
    return found


def _is_begun(entry: Message) -> bool:
    return any(_forms(entry.string))


def _is_complete(entry: Message, catalogue: Catalog) -> bool:
    forms = _forms(entry.string)
    needed = catalogue.num_plurals if entry.pluralizable else 1
    return len(forms) == needed and all(forms) and not entry.fuzzy


def _keeps_placeholders(forms: list[str], english_forms: list[str]) -> bool:
    """Only the first form may leave out what an English one does, such as the 1 of "one card"."""
    try:
        first, *others = [_placeholders(form) for form in forms]
    except ValueError:
        # A brace is left open.
        return False
    english = [_placeholders(form) for form in english_forms]
    allowed = set.union(*english)
    needed_in_first = set.intersection(*english)
    needed_in_others = english[-1]
    if not needed_in_first <= first <= allowed:
        return False
    return all(needed_in_others <= other <= allowed for other in others)


def _placeholders(template: str) -> set[tuple[str, str | None, str | None]]:
    fields = Formatter().parse(template)
    return {(name, spec, conversion) for _, name, spec, conversion in fields if name is not None}


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """An entry's one text, or its singular and its plurals."""
    if text is None:
        return []
    if isinstance(text, str):
        return [text]
    return list(text)


def _entries(catalogue: Catalog) -> list[Message]:
    """All but the header."""
    return [entry for entry in catalogue if entry.id]
