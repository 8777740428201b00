"""After the last card: its reveal once more, then the result, the recap and the audit."""

from dataclasses import replace

from lanplay.session.view import Ending
from lanplay.ui.screen.cells import Line, Span, clip, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.widgets import scrolled
from lanplay.ui.wording import describe_ending, outcome, ranking, recap, title


def ending_page(ui: Ui, room: Room, ending: Ending) -> Page:
    def turn() -> None:
        ui.ending_page, ui.cursor = ui.ending_page + 1, 0

    play, cells = ending.play, room.columns
    if ui.ending_page == 0:
        prompt = [Span("That was the last card. ", "bold"), Span("Talk it over, then press Enter.")]
        keys = [Key("enter", turn, "see how it ended"), Key("q", turn)]
        return replace(play_page(ui, room, play), prompt=prompt, waiting=[], keys=keys)
    colour = (
        {True: "green", False: "red", None: "orange"}[play.standing.won] if ending.finished else ""
    )
    lines: list[Line] = wrap(outcome(ending), cells, f"bold {colour}")
    lines += wrap("  ·  ".join(clip(place, 24) for place in ranking(play.standing)), cells)
    verdict, *records = describe_ending(ending)
    audit = wrap(verdict, cells, "green" if ending.verdict == "fair" else "orange")
    audit += [line for text in records for line in wrap(text, cells, "dim")]
    story = [line for text in recap(play.log) for line in wrap(text, cells, most=2)]
    room_left = max(room.rows - len(lines) - len(audit) - 2, 4)
    # The audit's lines stay in sight, and the recap scrolls between.
    story, keys = scrolled(ui, replace(room, rows=room_left), story)
    keys += [Key("enter", turn, "play again"), Key("q", ui.send("leave"), "leave")]
    prompt = [Span("Another round? ", "bold"), Span("The table stays together, with fresh cards.")]
    body = [*lines, [], *story, [], *audit]
    return Page(title(play.game, play.settings), "Game over", body, prompt, keys=keys)
