"""Picks the columns that hold the cards, and so whether these are texts, traits or photos.

A header's word settles it, unless that column only numbers the rows. Otherwise the cards are where
the most is written, and short words beside statements are traits with their definitions.
"""

from lanplay.decks.choices import KINDS, Way
from lanplay.decks.readers.collector import BadFile, Collector, first_few, quoted
from lanplay.decks.readers.contents import Column, columns_of
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.headers import no_words
from lanplay.decks.readers.rows import Row
from lanplay.decks.readers.table import Table
from lanplay.i18n.sentences import tr

# For each role that the table has, such as "text" or "colour", the place of its column.
Roles = dict[str, int]

# A column with fewer different texts, compared with the fullest, holds remarks or categories.
_NEARLY_AS_FULL = 0.75


def choose_columns(table: Table, decider: Decider, into: Collector) -> Roles:
    columns = _Columns(table)
    if columns.has_images:
        roles = columns.named("text", "image")
    else:
        roles = _choose_for_texts_or_traits(columns, decider, into)
    filled = {place for row in table.body for place in row.cells}
    if ignored := sorted(filled - set(roles.values())):
        names = [columns.label(place) for place in ignored]
        into.note(tr("Ignored columns: {columns}.", columns=first_few(names)))
    return roles


def _choose_for_texts_or_traits(columns: "_Columns", decider: Decider, into: Collector) -> Roles:
    if _choose_kind(columns, decider) == "texts":
        return {"text": _choose_column(columns, decider, columns.of_texts(), is_in_doubt=True)}
    is_in_doubt = not columns.has_trait_header
    names = _choose_column(columns, decider, columns.of_names(), is_in_doubt)
    roles = columns.around_names(names)
    if is_in_doubt:
        note = tr(
            "Read as traits: column {a} names them, and {b} defines them.",
            a=columns.label(roles["trait"]),
            b=columns.label(roles["definition"]),
        )
        into.note(note)
    return roles


def _choose_kind(columns: "_Columns", decider: Decider) -> str:
    if columns.has_trait_header:
        return decider.decide("kind", "traits", likely=(), possible=KINDS)
    guess = "traits" if columns.look_like_traits() else "texts"
    has_a_pair = len(columns.wordy) > 1
    if has_a_pair:
        return decider.decide("kind", guess, likely=KINDS, possible=KINDS)
    return decider.decide("kind", guess, likely=(), possible=())


def _choose_column(columns: "_Columns", decider: Decider, guess: int, is_in_doubt: bool) -> int:
    """Takes and gives a place, which counts from 0. The owner sees numbers, which count from 1."""
    labels: dict[Way, str] = {place + 1: columns.label(place) for place in (*columns.all, guess)}
    likely = []
    if is_in_doubt:
        likely = [column.place + 1 for column in columns.wordy]
    possible = [place + 1 for place in columns.all]
    number = decider.decide("column", guess + 1, likely=likely, possible=possible, labels=labels)
    return number - 1


class _Columns:
    """A table's columns, with what its header calls them and what they hold."""

    def __init__(self, table: Table) -> None:
        self.header = table.header or Row(0, [])
        self.all = columns_of(table.body)
        self._first_row = table.body[0].number
        visible = [each for each in self.all.values() if each.place not in table.hidden_columns]
        # Those that may be taken for cards or definitions without being named so.
        self.wordy = [column for column in visible if column.holds_words]
        if len(self.wordy) > 2:
            self.wordy = [each for each in self.wordy if not each.holds_colours] or self.wordy
        self._check_header()

    @property
    def has_trait_header(self) -> bool:
        return bool(self.header.columns_for("trait"))

    @property
    def has_images(self) -> bool:
        return bool(self.header.columns_for("image")) and not self.has_trait_header

    def label(self, place: int) -> str:
        if place in self.header.cells:
            return quoted(self.header.cells[place].text)
        return quoted(f"#{place + 1}")

    def named(self, *roles: str) -> Roles:
        """The header's columns for those of these roles that it has."""
        found = {}
        for role in roles:
            places = self._best_named(role, self.header.columns_for(role))
            if len(places) > 1:
                names = tuple(map(self.label, places[:2]))
                cause = tr("the headers {names} mean the same. Keep one.", names=names)
                raise BadFile(cause, self.header.number)
            if places:
                found[role] = places[0]
        return found

    def look_like_traits(self) -> bool:
        if self._named_for_cards("text"):
            return False
        names = next((column for column in self.wordy if column.holds_names), None)
        if names is None:
            return False
        definitions = self.header.columns_for("definition")
        if definitions:
            return names.place not in definitions
        return any(
            column.holds_statements and column.variety >= _NEARLY_AS_FULL * names.variety
            for column in self.wordy
            if column.place > names.place
        )

    def of_texts(self) -> int:
        """The place of the column that most likely holds text cards."""
        named = self._named_for_cards("text") or self._named_for_cards("trait")
        if len(named) == 1:
            return named[0]
        candidates = [column for column in self.wordy if column.place in named] or self.wordy
        if candidates:
            return _fullest(candidates).place
        if len(self.all) == 1 and len(self.header.cells) <= 1:
            return min(self.all)
        raise no_words(self._first_row)

    def of_names(self) -> int:
        """The place of the column that most likely holds the traits' names."""
        if self._named_for_cards("trait") and len(self.header.columns_for("trait")) > 1:
            return self.named("trait")["trait"]
        named = self._named_for_cards("trait") or self._named_for_cards("text")
        if named:
            return named[0]
        if not self.wordy:
            raise no_words(self._first_row)
        short = [column for column in self.wordy if column.holds_names]
        candidates = short or self.wordy
        return candidates[0].place

    def around_names(self, names: int) -> Roles:
        """The roles of a table of traits, whose names are in that column."""
        named = self.named("definition", "colour")
        roles = {role: place for role, place in named.items() if place != names}
        roles["trait"] = names
        if "definition" not in roles:
            others = [column for column in self.wordy if column.place != names]
            if not others:
                raise _needs_a_definition(self.header)
            roles["definition"] = _fullest(others).place
        for column in self.all.values():
            if column.holds_colours and column.place not in roles.values():
                roles.setdefault("colour", column.place)
        return roles

    def _check_header(self) -> None:
        if not self.has_trait_header:
            return
        if self.header.columns_for("text", usual=True):
            cause = tr('"text" is for One of Us and "trait" for Orangino. Keep one.')
            raise BadFile(cause, self.header.number)
        has_statements = any(column.holds_statements for column in self.wordy)
        if not self.header.columns_for("definition") and not has_statements:
            raise _needs_a_definition(self.header)

    def _named_for_cards(self, role: str) -> list[int]:
        places = self.header.columns_for(role)
        return self._best_named(role, [each for each in places if not self._only_numbers(each)])

    def _only_numbers(self, place: int) -> bool:
        """Whether that column only numbers the rows, whatever its header calls it."""
        column = self.all.get(place)
        others = [each for each in self.wordy if each.place != place]
        stands_alone = not others and len(self.header.cells) <= 1
        if column is None or stands_alone:
            return False
        # Under our own words, 1984 and 007 are cards.
        ours = (self.header.columns_for(role, usual=True) for role in ("text", "trait"))
        if any(place in places for places in ours):
            return column.holds_numbers and column.holds_numbering
        return column.holds_numbers or column.holds_numbered_labels

    def _best_named(self, role: str, places: list[int]) -> list[int]:
        """Those whose name fits best: "text" before "Card texts", and that before "question"."""
        usual = [place for place in self.header.columns_for(role, usual=True) if place in places]
        candidates = usual or places
        closer = [place for place in candidates if role in self.header.cells[place].text.lower()]
        return closer or candidates


def _fullest(columns: list[Column]) -> Column:
    """Of those with about the most different texts, the one whose texts are the longest."""
    most = max(column.variety for column in columns)
    full = [column for column in columns if column.variety >= _NEARLY_AS_FULL * most]
    return max(full, key=lambda column: column.mean_length)


def _needs_a_definition(header: Row) -> BadFile:
    return BadFile(tr('"trait" needs a column "definition" beside it. Add one.'), header.number)
