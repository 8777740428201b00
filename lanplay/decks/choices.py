"""The ways in which a file of cards can be read, where no rule can be sure.

The reader guesses, and reports each guess as a `Choice`. The file's owner overrules it with
`Choices`, and the file is read again.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import listed, tr

ChoiceName = Literal["sheet", "split", "header", "kind", "column", "marked"]
Way = str | int | bool

SPLITS = ("lines", "commas", "columns")
KINDS = ("texts", "traits")
# For each choice, those that mean something else once it has changed.
_DEPENDENTS: dict[ChoiceName, tuple[ChoiceName, ...]] = {
    "sheet": ("header", "kind", "column", "marked"),
    "split": ("header", "kind", "column", "marked"),
    "header": (),
    "kind": ("column", "marked"),
    "column": ("marked",),
    "marked": (),
}
NAMES = tuple(_DEPENDENTS)


@dataclass(frozen=True)
class Choices:
    """What a file's owner has chosen. None leaves it to the reader."""

    # Which of a workbook's sheets that aren't empty. The first is 1.
    sheet: int | None = None
    # How a text is divided: one of SPLITS.
    split: str | None = None
    # Whether the first row names the columns.
    header: bool | None = None
    # One of KINDS.
    kind: str | None = None
    # Which column holds the texts, or the traits' names. The first is 1.
    column: int | None = None
    # Whether only the lines with a bullet or a number are cards.
    marked: bool | None = None

    @staticmethod
    def from_json(value: object) -> "Choices":
        """Raises LanplayError for anything that `as_json` couldn't have given."""
        if not isinstance(value, dict) or not value.keys() <= _DEPENDENTS.keys():
            names = listed(NAMES, "or")
            raise LanplayError(tr("To choose how a file is read, give {names}.", names=names))
        for name, way in value.items():
            if not _is_possible(name, way):
                raise cannot_be_read(name)
        return Choices(**value)

    def as_json(self) -> dict[str, Way]:
        return {name: way for name, way in asdict(self).items() if way is not None}

    def then(self, later: "Choices") -> "Choices":
        """With the later choices, and without the earlier ones that those have outdated."""
        changes: dict[str, Any] = {}
        for name, dependents in _DEPENDENTS.items():
            if getattr(later, name) is not None:
                changes |= dict.fromkeys(dependents)
        changes.update(later.as_json())
        return replace(self, **changes)


@dataclass(frozen=True)
class Choice:
    """One way in which a file was read, among several in which it could be."""

    name: ChoiceName
    way: Way
    ways: tuple[Way, ...]
    # What the file calls each sheet or column, or the words of the row that may be its header.
    labels: Mapping[Way, str] = field(default_factory=dict)

    @property
    def next_way(self) -> Way:
        place = self.ways.index(self.way)
        return self.ways[(place + 1) % len(self.ways)]

    def changed(self) -> Choices:
        return Choices.from_json({self.name: self.next_way})

    def as_json(self) -> dict[str, object]:
        return {"name": self.name, "value": self.way, "options": list(self.ways)}


def cannot_be_read(name: str) -> LanplayError:
    # Translators: {name} is an English word of the command line, such as column.
    return LanplayError(tr("That choice of “{name}” doesn't fit the file. Try another.", name=name))


def _is_possible(name: str, way: object) -> bool:
    match name:
        case "split":
            return way in SPLITS
        case "kind":
            return way in KINDS
        case "sheet" | "column":
            return type(way) is int and way > 0
        case _:
            return isinstance(way, bool)
