"""A language's catalogues on the disk: bringing them up to date, and finding what is wrong."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from lanplay.i18n.language import CARDS_DOMAIN, CATALOGUES, MESSAGES_DOMAIN
from tools.catalogues import extraction

# gettext's header must hold a date. A fixed one makes the files the same on every run.
_DATE = datetime(2026, 12, 26, tzinfo=UTC)


def templates() -> dict[str, Catalog]:
    return {MESSAGES_DOMAIN: extraction.messages(), CARDS_DOMAIN: extraction.cards()}


def path_of(code: str, domain: str) -> Path:
    return CATALOGUES / code / "LC_MESSAGES" / f"{domain}.po"


def read(code: str, domain: str) -> Catalog:
    """Empty for a new language."""
    path = path_of(code, domain)
    text = path.read_bytes() if path.exists() else b""
    return read_po(io.BytesIO(text), code, abort_invalid=True)


def following(template: Catalog, old: Catalog) -> Catalog:
    """The template's entries, in its order, with each translation that still has its English."""
    new = Catalog(
        old.locale,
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
    for wanted in _entries(template):
        entry, known = wanted.clone(), old.get(wanted.id, wanted.context)
        if known and known.id == wanted.id:
            entry.string, entry.user_comments = known.string, known.user_comments
            entry.flags |= known.flags & {"fuzzy"}
        new[entry.id] = entry
    return new


def write(code: str, domain: str, catalogue: Catalog) -> None:
    path = path_of(code, domain)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))


def compiled(catalogue: Catalog) -> bytes:
    """The game reads this form, since parsing the other would slow every launch."""
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def faults(catalogue: Catalog, template: Catalog) -> Iterator[str]:
    for entry in _entries(catalogue):
        wanted = template.get(entry.id, entry.context)
        if wanted is None or wanted.id != entry.id:
            yield f"stale: {entry.id!r}"
    for wanted in _entries(template):
        found = catalogue.get(wanted.id, wanted.context)
        forms = _forms(found.string) if found and not found.fuzzy else []
        if len(forms) != (catalogue.num_plurals if wanted.pluralizable else 1) or not all(forms):
            yield f"missing: {wanted.id!r}"
        elif not _keeps_placeholders(forms, _forms(wanted.id)):
            yield f"placeholders differ: {wanted.id!r}"


def _keeps_placeholders(forms: list[str], english: list[str]) -> bool:
    """Only the first form may leave out what an English one does, such as the 1 of "one card"."""
    theirs = [_placeholders(form) for form in english]
    try:
        first, *others = map(_placeholders, forms)
    except ValueError:
        return False
    every, some = set.intersection(*theirs), set.union(*theirs)
    return every <= first <= some and all(theirs[-1] <= each <= some for each in others)


def _placeholders(template: str) -> set[tuple[str, str | None, str | None]]:
    return {
        (name, spec, how) for _, name, spec, how in Formatter().parse(template) if name is not None
    }


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or ())


def _entries(catalogue: Catalog) -> list[Message]:
    """All but the header."""
    return [entry for entry in catalogue if entry.id]
