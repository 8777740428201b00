"""How a file was read, in lines, and the command that changes it."""

from collections.abc import Iterator, Sequence

from lanplay.i18n.sentences import tr
from lanplay.session.commands import ReadAgain
from lanplay.session.previews import OtherGame, Preview
from lanplay.ui.plain.replies import Reply
from lanplay.ui.plain.words import typed
from lanplay.ui.wording.files import card_in_a_list, count_line, describe_choice, waiting_cards

# Each file has numbers of its own for its choices, so that they hold while another is read again.
_NUMBERS_PER_FILE = 10


def preview_lines(preview: Preview) -> Iterator[str]:
    yield count_line(preview)
    if preview.cards:
        yield tr("It begins:")
    for card in preview.cards:
        yield f"  {card_in_a_list(card)}"
    for note in preview.notes:
        yield tr("Note: {note}", note=note)
    for number, choice in enumerate(preview.choices, start=_first_number(preview)):
        command = f"{typed('change')} {number}"
        yield tr("{reading} Otherwise: {flags}", reading=describe_choice(choice), flags=command)


def other_game_line(other: OtherGame | None) -> str:
    if other is None:
        return ""
    command = f"{typed('game')} {other.game_id}"
    return waiting_cards(other) + " " + tr("To play that, type: {command}", command=command)


def change_reading(number: str, previews: Sequence[Preview]) -> Reply:
    for preview in previews:
        for offered, choice in enumerate(preview.choices, start=_first_number(preview)):
            if number == str(offered):
                return ReadAgain(preview.id, choice.changed())
    return tr(
        "Add a file. Then type {change} and a number that is offered.", change=typed("change")
    )


def _first_number(preview: Preview) -> int:
    return _NUMBERS_PER_FILE * (preview.id - 1) + 1
