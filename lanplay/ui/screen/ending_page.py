"""After the last card: its reveal, then the result, the recap and the audit.

`Ui.ending_stage` says how far the player has read. The session is in the next lobby all along, so
others may be ready for another round while this player is still here.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from lanplay.games.base import results_in
from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.view import Ending, LobbyView, PlayView
from lanplay.ui.screen import menus
from lanplay.ui.screen.blocks import filled, stacked
from lanplay.ui.screen.cells import Line, Span, flow, names_within, text_width, wrap
from lanplay.ui.screen.ending_story import story
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.play_body import play_body
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.television_recap import television_story
from lanplay.ui.screen.widgets import back_key, scrolled
from lanplay.ui.wording.ending import audit_in_short, describe_ending
from lanplay.ui.wording.game import title

# Long enough to go and find a file.
_PATH_S = 60.0
_AUDIT_KEY = "a"


def ending_page(ui: Ui, room: Room, ending: Ending) -> Page:
    if ui.ending_stage == "reveal":
        return _last_reveal(ui, room, ending.play)
    return _recap(ui, room, ending)


def _last_reveal(ui: Ui, room: Room, play: PlayView) -> Page:
    def go_on() -> None:
        ui.ending_stage = "recap"
        ui.cursor = 0

    prompt = say(tr("That was the last card."), tr("Talk it over, then press Enter."))
    keys = [Key("enter", go_on, tr_as("footer", "see how it ended")), *menus.usual_keys(ui)]
    return replace(play_page(ui, room, play), prompt=prompt, waiting=[], keys=keys)


def _recap(ui: Ui, room: Room, ending: Ending) -> Page:
    def play_again() -> None:
        ui.ending_stage = "lobby"

    play = ending.play
    # The audit's verdict stays in sight, and the story scrolls above it.
    audit = _verdict(ui, ending, room.columns)
    rows = room.rows - len(audit)
    if room.is_television:
        in_sight = television_story(ui, ending, room, rows)
        scrolling_keys = _slide_keys(ui)
    else:
        lines = story(ending, room, rows)
        in_sight, scrolling_keys = scrolled(ui, replace(room, rows=rows), lines)
    body = [*filled(in_sight, rows), *audit]

    keys = [Key("enter", play_again, tr_as("footer", "play again")), *scrolling_keys]
    if results_in(play.log):
        keys.append(Key("c", ui.opens(_album), tr_as("footer", "cards")))
    keys += _keepsake_keys(ui, ending)
    keys.append(Key(_AUDIT_KEY, ui.opens(_audit)))
    keys += menus.usual_keys(ui)

    prompt = say(tr("Another round?"), _about_the_rematch(ending, ui.view.lobby))
    eager = _ready_again(ui.view.lobby)
    if eager:
        waiting = [Span(_ready_for_it(eager, room.columns), "blue")]
    else:
        waiting = [Span(_keepsake_offer(ending), "dim")]
    return Page(title(play.game, play.settings), tr("Game over"), body, prompt, waiting, keys)


def _slide_keys(ui: Ui) -> list[Key]:
    def turn(by: int) -> None:
        ui.slideshow.turn(by, ui.now_s)

    if not ui.slideshow.has_several:
        return []
    return [
        Key("left", partial(turn, -1), tr_as("footer", "earlier")),
        Key("right", partial(turn, 1), tr_as("footer", "later")),
    ]


def _ready_again(lobby: LobbyView | None) -> list[str]:
    if lobby is None:
        return []
    return [person.name for person in lobby.people if person.done and not person.bot]


def _ready_for_it(names: list[str], cells: int) -> str:
    def told(who: str) -> str:
        # Translators: "It" is another round.
        return tr("Ready for it: {names}", names=who)

    name_cells = cells - text_width(told(""))
    return told(names_within(names, name_cells))


def _keepsake_keys(ui: Ui, ending: Ending) -> Iterator[Key]:
    def save(transcripts: list[Path]) -> None:
        from lanplay.ui.export import save_keepsake

        ui.flash(save_keepsake(transcripts), _PATH_S)

    if ending.transcript:
        yield Key("s", partial(save, [Path(ending.transcript)]), tr_as("footer", "keepsake"))
    if len(ending.evening) > 1:
        transcripts = [game.transcript for game in ending.evening]
        yield Key("e", partial(save, transcripts), tr_as("footer", "evening"))


def _keepsake_offer(ending: Ending) -> str:
    if len(ending.evening) > 1:
        return tr("A page to send to the group: s saves this game, and e the whole evening.")
    if ending.transcript:
        return tr("Press s to save this game as a page to send to the group.")
    return ""


def _about_the_rematch(ending: Ending, lobby: LobbyView | None) -> str:
    """Whether another round would have fresh cards, which only the next lobby knows."""
    if not ending.finished:
        return ""
    if lobby is None or len(lobby.people) < 2:
        return ""
    if lobby.left_out:
        return tr("The table stays together, with fresh cards.")
    return tr("The table stays together. Cards may come up again.")


def _album(ui: Ui, room: Room) -> Page:
    """A page that leafs through every reveal of the game once more."""
    if ui.view.ending is None:
        return Page("lanplay", "", [], [], keys=[back_key(ui)])
    play = ui.view.ending.play
    results = results_in(play.log)
    ui.cursor %= len(results)
    # The final scores would be wrong beside an early card.
    as_it_was = replace(
        play,
        result=results[ui.cursor],
        log=tuple(results[: ui.cursor + 1]),
        standing=replace(play.standing, scores={}, coins={}),
        early=None,
        trouble=None,
    )
    keys = [
        Key("left", ui.moves_to(ui.cursor - 1), tr_as("footer", "earlier")),
        Key("right", ui.moves_to(ui.cursor + 1), tr_as("footer", "later")),
        back_key(ui),
    ]
    place = tr("Card {number} of {total}", number=ui.cursor + 1, total=len(results))
    prompt = say(tr("Remember this one?"))
    body = play_body(as_it_was, room)
    return Page(title(play.game, play.settings), place, body, prompt, keys=keys)


def _verdict(ui: Ui, ending: Ending, cells: int) -> list[Line]:
    verdict = Span(audit_in_short(ending) + " ", _verdict_style(ending))
    more = Span(tr("Press {key} for details.", key=_AUDIT_KEY), "dim", ui.opens(_audit))
    return flow([verdict, more], cells)


def _audit(ui: Ui, room: Room) -> Page:
    ending = ui.view.ending
    if ending is None:
        return Page("lanplay", "", [], [], keys=[back_key(ui)])
    verdict, *records = describe_ending(ending)
    paragraphs = [wrap(verdict, room.columns, _verdict_style(ending))]
    paragraphs += [wrap(record, room.columns) for record in records]
    body, keys = scrolled(ui, room, stacked(paragraphs, gap=1))
    keys += [back_key(ui), Key("enter", ui.opens(None)), Key(_AUDIT_KEY, ui.opens(None))]
    return Page(tr("Was it fair?"), "", body, say(tr("Press Esc to go back.")), keys=keys)


def _verdict_style(ending: Ending) -> str:
    if ending.cheats:
        return "bold red"
    if ending.verdict == "fair" and not ending.caveats:
        return "green"
    return "orange"
