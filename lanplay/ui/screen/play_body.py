"""The middle of the screen in a game: the card on the left, the people on the right."""

from lanplay.games.base import Option, Result
from lanplay.session.view import Person, PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.card_pane import card_columns, card_pane
from lanplay.ui.screen.cells import Line, Span, beside, boxed, clip, padded, wrap
from lanplay.ui.screen.page import Room


def play_body(play: PlayView, room: Room, counting: int = 0) -> list[Line]:
    cells = card_columns(room)
    rest, rows = room.columns - cells - 3, min(room.rows, cells // 2 + 2)
    shown = play.early or play.result
    left = _left(play, shown, room, rows)
    if counting:
        right = reveal.countdown(counting, rest, rows)
    elif play.trouble:
        people = _people(play, rest)
        box = boxed(wrap(play.trouble.text, rest - 4, most=8), rest, "red")
        right = box + [
            line for p, line in zip(play.people, people, strict=True) if _stands_out(p, play)
        ]
    elif shown and _is_about_people(shown.options):
        right = [*reveal.verdict(shown, rest), []]
        right += reveal.who_picked_whom(shown, rest, room.rows - len(right))
    elif shown:
        names = [person.name for person in play.people]
        right = reveal.scale(shown, names, play.standing, rest)
    elif _is_about_people(play.options):
        right = [*wrap(play.asks, rest, "bold", most=2), [], *_colours(play, rest)]
    else:
        right = _people(play, rest)
    return beside(left, cells, right)


def _is_about_people(options: tuple[Option, ...]) -> bool:
    return bool(options) and type(options[0].value) is str


def _stands_out(person: Person, play: PlayView) -> bool:
    return len(play.people) <= 8 or person.offline or person.skipped


def _left(play: PlayView, shown: Result | None, room: Room, rows: int) -> list[Line]:
    card, cells = play.card, card_columns(room)
    if card is None or card.kind != "trait":
        return card_pane(card, room, rows - (card is None or card.kind != "picture"))
    if shown:
        below = reveal.verdict(shown, cells)
    else:
        below = wrap(play.asks, cells, "bold", most=2)
        below += [[Span(f" {o.number} ", "bold"), Span(f" {o.label}")] for o in play.options]
    return [*card_pane(card, room, rows - 7), [], *below]


def _state(person: Person, play: PlayView) -> Span:
    if person.offline:
        return Span("out of reach", "red")
    if person.skipped:
        return Span("skipped", "dim")
    if person.name in play.waiting:
        return Span("thinking…" if play.options else "waiting…", "dim")
    return Span("✓ sealed", "green") if person.done and play.options else Span("")


def _name(person: Person, cells: int) -> str:
    tag = " (you)" if person.you else " (bot)" if person.bot else ""
    return padded(clip(person.name, cells - len(tag)) + tag, cells)


def _people(play: PlayView, cells: int) -> list[Line]:
    column = min(cells - (25 if play.standing.scores.keys() - {"table"} else 15), 38)
    lines = []
    for person in play.people:
        in_focus, state = person.name == play.standing.focus, _state(person, play)
        label = Span(("▸ " if in_focus else "  ") + _name(person, column), "bold" * in_focus)
        state = Span(" " + padded(state.text, 12), state.style)
        lines.append([label, state, *reveal.purse(play.standing, person.name)])
    return lines


def _colours(play: PlayView, cells: int) -> list[Line]:
    """Each option with its key, and how far its players are. Nothing here depends on a pick."""
    column = min(cells - 19, 38)
    lines: list[Line] = []
    for option in play.options:
        members = [p for p in play.people if play.standing.colours.get(p.name) == option.colour]
        key = [Span(f" {option.number} ", "bold"), Span("● ", option.colour)]
        if len(members) == 1 and not members[0].team:
            lines.append([*key, Span(_name(members[0], column) + " "), _state(members[0], play)])
        else:
            lines.append([*key, Span(clip(option.label, cells - 5))])
            lines.append(
                [Span("     "), *(part for p in members for part in _mate(p, play, cells))]
            )
    roomy = len(lines) == len(play.options)
    return [row for line in lines for row in (line, *[[]] * roomy)]


def _mate(person: Person, play: PlayView, cells: int) -> Line:
    state = _state(person, play)
    mark = "✓" if state.text.startswith("✓") else "…" if person.name in play.waiting else "-"
    return [Span(mark + " ", state.style), Span(_name(person, (cells - 11) // 2) + " ", "dim")]
