"""After the last card: its reveal, then the result, the recap and the audit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from os.path import dirname
from pathlib import Path

from lanplay.games.base import Layout, Standing, results_in
from lanplay.i18n.sentences import listed, sentence, tr, tr_as
from lanplay.session.view import Ending, LobbyView, PlayView
from lanplay.ui.screen import menus
from lanplay.ui.screen.blocks import (
    beside,
    ruled,
)
from lanplay.ui.screen.card_pane import THUMBNAIL, thumbnail
from lanplay.ui.screen.cells import (
    Line,
    Span,
    centred,
    clip,
    fit,
    names_within,
    padded,
    text_width,
    widest,
    width,
    wrap,
)
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.play_body import play_body
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.reveal import favourite, track
from lanplay.ui.screen.television import scoreboard
from lanplay.ui.screen.widgets import back_key, scrolled
from lanplay.ui.wording.ending import against_the_best, describe_ending, outcome, tonight
from lanplay.ui.wording.game import label_of, title
from lanplay.ui.wording.recap import Highlight, recap

_OUTCOME_CELLS = 31
# Long enough to go and find a file.
_PATH_S = 60.0


def ending_page(ui: Ui, room: Room, ending: Ending) -> Page:
    play = ending.play
    if ui.ending_stage == "reveal":

        def go_on() -> None:
            ui.ending_stage, ui.cursor = "recap", 0

        prompt = say(tr("That was the last card."), tr("Talk it over, then press Enter."))
        keys = [Key("enter", go_on, tr_as("footer", "see how it ended")), *menus.usual_keys(ui)]
        return replace(play_page(ui, room, play), prompt=prompt, waiting=[], keys=keys)
    audit = _audit(ending, room.columns)
    # The audit's lines stay in sight, and the story scrolls above them.
    rows = room.rows - len(audit)
    story, keys = scrolled(ui, replace(room, rows=rows), _story(ending, room, rows))
    keys.insert(
        0,
        Key("enter", partial(setattr, ui, "ending_stage", "lobby"), tr_as("footer", "play again")),
    )
    if results_in(play.log):
        keys.append(Key("c", ui.opens(_album), tr_as("footer", "cards")))
    keys += _keepsake_keys(ui, ending)
    prompt = say(tr("Another round?"), _rematch(ui.view.lobby) if ending.finished else "")
    body = [*story, *[[]] * (rows - len(story)), *audit]
    keys += menus.usual_keys(ui)
    eager = [p.name for p in ui.view.lobby.people if p.done and not p.bot] if ui.view.lobby else []
    if eager:
        waiting = [Span(_ready_for_it(eager, room.columns), "blue")]
    else:
        waiting = [Span(_keepsake_offer(ending), "dim")]
    heading = title(play.game, play.settings)
    return Page(heading, tr("Game over"), body, prompt, waiting, keys)


def _ready_for_it(names: list[str], cells: int) -> str:
    def told(who: str) -> str:
        # Translators: "It" is another round.
        return tr("Ready for it: {names}", names=who)

    return told(names_within(names, cells - text_width(told(""))))


def _keepsake_keys(ui: Ui, ending: Ending) -> Iterator[Key]:
    def save(transcripts: list[Path]) -> None:
        from lanplay.ui.export import save_keepsake

        ui.flash(save_keepsake(transcripts), _PATH_S)

    if ending.transcript:
        yield Key("s", partial(save, [Path(ending.transcript)]), tr_as("footer", "keepsake"))
    if ending.evening[1:]:
        yield Key(
            "e",
            partial(save, [game.transcript for game in ending.evening]),
            tr_as("footer", "evening"),
        )


def _keepsake_offer(ending: Ending) -> str:
    if ending.evening[1:]:
        return tr("A page to send to the group: s saves this game, and e the whole evening.")
    return (
        tr("Press s to save this game as a page to send to the group.") if ending.transcript else ""
    )


def _rematch(lobby: LobbyView | None) -> str:
    """Only the next lobby knows whether enough unseen cards are left."""
    if lobby is None or len(lobby.people) < 2:
        return ""
    if lobby.left_out:
        return tr("The table stays together, with fresh cards.")
    return tr("The table stays together. Cards may come up again.")


def _album(ui: Ui, room: Room) -> Page:
    """Every reveal of the game once more."""
    if ui.view.ending is None:
        return Page("lanplay", "", [], [], keys=[back_key(ui)])
    play = ui.view.ending.play
    results = results_in(play.log)
    ui.cursor %= len(results)
    # The final scores would be wrong beside an early card.
    then = replace(
        play,
        result=results[ui.cursor],
        log=tuple(results[: ui.cursor + 1]),
        standing=replace(play.standing, scores={}, coins={}),
        early=None,
        trouble=None,
    )
    keys = [
        Key("left", partial(setattr, ui, "cursor", ui.cursor - 1), tr_as("footer", "earlier")),
        Key("right", partial(setattr, ui, "cursor", ui.cursor + 1), tr_as("footer", "later")),
        back_key(ui),
    ]
    place = tr("Card {number} of {total}", number=ui.cursor + 1, total=len(results))
    prompt = say(tr("Remember this one?"))
    return Page(title(play.game, play.settings), place, play_body(then, room), prompt, keys=keys)


def _story(ending: Ending, room: Room, rows: int) -> list[Line]:
    play, cells = ending.play, room.columns
    blocks: list[list[Line]] = []
    if play.standing.won is None and play.standing.scores:
        scores = scoreboard(play.standing, cells, rows // 2) if room.is_television else []
        blocks.append([ruled(tr("Scores"), cells), *(scores or _scores(play.standing, cells))])
    if totals := tonight(ending):
        lines = (line for total in totals for line in wrap(total, cells, most=4))
        blocks.append([ruled(tr("Tonight"), cells), *lines])
    sections = recap(play.log)
    names = [fact.who for facts in sections.values() for fact in facts]
    column = min(widest(map(listed, names)), cells // 3)
    for heading, facts in sections.items():
        told = [line for fact in facts for line in _fact(fact, play, column, cells)]
        blocks.append([ruled(heading, cells), *told])
    top, gallery = _top(ending, room), _gallery(play, room)
    small_top = _top(ending, replace(room, rows=0))
    airy = [line for block in blocks for line in ([], *block)][1:]
    tight = [line for block in blocks for line in block]
    layouts = [[*head, *airy, [], *gallery] for head in (top, small_top) if gallery]
    layouts += [top + airy, top + tight]
    return next((lines for lines in layouts if len(lines) <= rows), top + airy)


def _gallery(play: PlayView, room: Room) -> list[Line]:
    """Pictures that won a point, each over the name of the player whom it suits."""
    lines: list[Line] = []
    cells = 0
    for result in results_in(play.log):
        if result.scored and result.layout is Layout.PEOPLE and cells + THUMBNAIL <= room.columns:
            picture = thumbnail(result.card, room)
            if picture:
                picture.append(centred([Span(label_of(favourite(result)), "bold")], THUMBNAIL))
                lines = beside(lines, cells, [fit(line, THUMBNAIL) for line in picture], gap=0)
                cells += THUMBNAIL + 2
    return lines


def _top(ending: Ending, room: Room) -> list[Line]:
    words, colour = _cheer(ending)
    letters = banner(words, colour, room, room.columns - _OUTCOME_CELLS - 3)
    indent = width(letters[0]) if letters else 0
    cells = room.columns - indent - 3
    said = wrap(outcome(ending), cells, "bold", most=6)
    said += wrap(against_the_best(ending), cells, "bold yellow")
    if ending.play.standing.track:
        said.append(track(ending.play, cells))
    if not letters:
        return [*said, []]
    lines = beside(letters, indent, said)
    # Small letters end in half a row of space, which is gap enough.
    return lines if len(lines) == 3 else [*lines, []]


def _cheer(ending: Ending) -> tuple[list[str], str]:
    standing = ending.play.standing
    if not ending.finished:
        return [], ""
    if standing.cheer:
        return [
            sentence(standing.cheer)
        ], "green" if standing.won or standing.is_proud else "orange"
    if standing.won is not None:
        # Translators: In large letters if it has at most 10. "You" is the whole table.
        return (
            ([tr("You win!"), tr("Bravo!")], "green")
            if standing.won
            else ([tr("Next time")], "orange")
        )
    best = max(standing.scores.values(), default=0)
    winners = [name for name, score in standing.scores.items() if score == best]
    if len(winners) == 1:
        return [
            tr("{name} wins!", name=winners[0]),
            tr("{name}!", name=winners[0]),
            tr("Bravo!"),
        ], "green"
    return [tr("A tie!") if winners else tr("The end")], "orange"


def _scores(standing: Standing, cells: int) -> list[Line]:
    ranked = sorted(standing.scores.items(), key=lambda item: -item[1])
    half = (cells - 3) // 2
    column = min(widest(standing.scores), half - 16)
    lines = []
    for name, score in ranked:
        place = 1 + sum(other > score for _, other in ranked)
        label = Span(f"{padded(name, column)} {score:>3} ", "bold" if place == 1 else "")
        coins = standing.coins.get(name, ())[: half - column - 9]
        lines.append([Span(f"{place:>2}. ", "dim"), label, *(Span("●", c) for c in coins)])
    split = (len(lines) + 1) // 2
    return beside(lines[:split], half, lines[split:])


def _fact(fact: Highlight, play: PlayView, column: int, cells: int) -> list[Line]:
    who = listed([clip(name, column - (len(fact.who) > 1)) for name in fact.who])
    colour = play.standing.colours.get(who, "")
    what = wrap(fact.what, cells - column - 2, most=5)
    return beside(wrap(who, column, f"bold {colour}"), column, what, gap=2)


def _audit(ending: Ending, cells: int) -> list[Line]:
    verdict, fingerprint, transcript = describe_ending(ending)
    if ending.transcript and text_width(transcript) > cells:
        # The whole path is printed on leaving.
        transcript = tr("Transcript: in {folder}", folder=dirname(ending.transcript))
    style = "green" if ending.verdict == "fair" and not ending.caveats else "orange"
    lines = wrap(verdict, cells, "bold red" if ending.cheats else style, most=9)
    return lines + wrap(fingerprint, cells, "dim") + wrap(transcript, cells, "dim", most=3)
