"""`lanplay deck check` and `lanplay deck new`.

`check` reads a file as a game would, and shows the cards and each choice that the reader made,
with the flags that would choose otherwise. `new` writes a template to fill in.
"""

import contextlib
import json
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from lanplay.cli.deck_progress import read_deck_with_bar
from lanplay.decks.cards import Deck
from lanplay.decks.choices import NAMES, Choice, Choices, Way
from lanplay.decks.readers.collector import BadFile
from lanplay.decks.readers.files import Reading
from lanplay.decks.readers.paths import typed_path
from lanplay.decks.templates import COLUMNS, SUFFIXES, template
from lanplay.decks.translated import translated
from lanplay.errors import LanplayError
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import in_figures, labelled, listed, tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.text import harmless
from lanplay.ui.wording.files import card_in_a_list, describe_choice

# untranslated: the words of a flag
_FLAG_WORDS = {True: "yes", False: "no"}


def check(source: str, as_json: bool, flags: Mapping[str, object] | None = None) -> int:
    """`flags` are the command line's, among which are those that choose how the file is read."""
    reading = read_deck_with_bar(source, _choices_in(flags or {}))
    if as_json:
        print(json.dumps(_reading_as_json(reading)))
    else:
        _show(reading)
    return 0


def new(path: str, game: str, as_json: bool = False) -> int:
    try:
        file = typed_path(path)
    except BadFile as error:
        raise LanplayError(labelled(harmless(path), str(error))) from None
    _check_game(game)
    _check_suffix(file)
    _write_template(file, game)
    if as_json:
        print(json.dumps({"file": str(file), "game": game}))
    else:
        _show_next_steps(file, game)
    return 0


def _reading_as_json(reading: Reading) -> dict[str, object]:
    deck = reading.deck
    game = "one-of-us"
    if deck.holds_traits:
        game = "orangino"
    cards = [card.as_json() for card in deck.cards]
    choices = [choice.as_json() for choice in reading.choices]
    return {
        "name": deck.name,
        "game": game,
        "cards": cards,
        "notes": reading.notes,
        "choices": choices,
    }


def _show(reading: Reading) -> None:
    deck = reading.deck
    width = len(str(len(deck.cards)))
    for number, card in enumerate(deck.cards, start=1):
        _say(f"{number:>{width}}. {card_in_a_list(translated(card))}")
    # Last, so that a long deck doesn't scroll them out of sight.
    _say(f"\n{_summary(deck)}")
    for note in reading.notes:
        _say(tr("Note: {note}", note=note))
    for choice in reading.choices:
        _say(
            tr(
                "{reading} Otherwise: {flags}",
                reading=describe_choice(choice),
                flags=_other_flags(choice),
            )
        )


def _choices_in(flags: Mapping[str, object]) -> Choices:
    meanings: dict[object, bool] = {word: way for way, word in _FLAG_WORDS.items()}
    ways = {}
    for name in NAMES:
        given = flags.get(name)
        if given is not None:
            ways[name] = meanings.get(given, given)
    return Choices.from_json(ways)


def _other_flags(choice: Choice) -> str:
    others = [way for way in choice.ways if way != choice.way]
    return listed([f"--{choice.name} {_flag_word(way)}" for way in others], "or")


def _flag_word(way: Way) -> str:
    if isinstance(way, bool):
        return _FLAG_WORDS[way]
    return str(way)


def _check_game(game: str) -> None:
    if game not in COLUMNS:
        games = listed(list(COLUMNS), "or")
        raise LanplayError(
            tr('There is no game "{game}". Use {games}.', game=harmless(game), games=games)
        )


def _check_suffix(file: Path) -> None:
    if file.suffix.lower() not in SUFFIXES:
        raise LanplayError(
            tr(
                "{file}: the name's ending sets the format. End it in one of {endings}.",
                file=harmless(str(file)),
                endings=", ".join(SUFFIXES),
            )
        )


def _write_template(file: Path, game: str) -> None:
    shown = harmless(str(file))
    try:
        # Making a workbook needs the disk too, for openpyxl's scratch files.
        content = template(game, file.suffix.lower())
        _write_new(file, content)
    except FileExistsError:
        raise LanplayError(tr("{file} already exists. Choose another name.", file=shown)) from None
    except OSError as error:
        raise LanplayError(
            tr(
                "{file} can't be written ({cause})."
                " Choose a folder that exists, that you can write to, and that has room.",
                file=shown,
                cause=cause(error),
            )
        ) from None


def _show_next_steps(file: Path, game: str) -> None:
    shown = harmless(str(file))
    _say(
        tr(
            "Wrote {file}. Replace the examples with your own cards, one in each row. Then:",
            file=shown,
        )
    )
    argument = shown
    if " " in shown:
        argument = f'"{shown}"'
    # untranslated: commands of the shell
    _say(f"  lanplay deck check {argument}\n  lanplay --game {game} --deck {argument}")


def _write_new(file: Path, content: bytes) -> None:
    """Leaves no part of a file behind, since it would stand in the way of the next try."""
    stream = file.open("xb")
    try:
        with stream:
            stream.write(content)
    except BaseException:
        with contextlib.suppress(OSError):
            file.unlink()
        raise


def _summary(deck: Deck) -> str:
    size = len(deck.cards)
    game = "One of Us"  # untranslated: the game's name
    if deck.holds_traits:
        colours = Counter(card.colour for card in deck.cards)
        spread = ", ".join(
            labelled(colour_name(colour), str(count)) for colour, count in colours.items()
        )
        game = f"Orangino ({spread})"
    return tr_plural(
        "{deck}: {count} card for {game}.",
        "{deck}: {count} cards for {game}.",
        size,
        deck=deck.name,
        count=in_figures(size),
        game=game,
    )


def _say(line: str) -> None:
    """Prints even where the output's encoding lacks some of a card's letters."""
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding))
