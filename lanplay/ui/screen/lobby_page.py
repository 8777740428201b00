"""The lobby: who is here, what they will play, and how to begin."""

from collections.abc import Iterator
from dataclasses import replace

from lanplay.i18n.sentences import sentence, tr, tr_as, tr_plural
from lanplay.net.advice import alone_advice
from lanplay.session.commands import AddBot, ChangeSettings, Ready, Start
from lanplay.session.view import LobbyView, Person
from lanplay.ui.screen import card_menus, lobby_menus, menus
from lanplay.ui.screen.blocks import (
    beside,
    hanging,
    ruled,
)
from lanplay.ui.screen.cells import (
    Line,
    Span,
    clip,
    flow,
    is_blank,
    names_within,
    text_width,
    width,
    wrap,
)
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.lobby_settings import MOST_SETTINGS, settings_keys, settings_pane
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.people_pane import name_tag, waiting_for, you_among_the_awaited
from lanplay.ui.wording.game import Explains, fix_label, lesson
from lanplay.ui.wording.lobby import about_the_cards, head_count, other_tables

_PEOPLE_ROWS = 8
_LEAST_PEOPLE_CELLS = 26
_LEAST_NAME_CELLS = 6
_BAR_CELLS = 40


def lobby_page(ui: Ui, room: Room, lobby: LobbyView) -> Page:
    keys = [
        *_main_keys(ui, lobby),
        *settings_keys(ui, lobby),
        Key("m", ui.opens(lobby_menus.more), tr_as("footer", "more")),
        *(Key(item.key, item.action) for item in lobby_menus.more_items(ui, lobby)),
        *menus.usual_keys(ui),
    ]
    body, addresses = _body(ui, room, lobby), ui.view.addresses
    name = tr("lanplay: table {name}", name=lobby.table) if lobby.table else "lanplay"
    address = tr("Address {address}", address=addresses[0]) if addresses else tr("No network")
    if ui.view.loading:
        return Page(name, address, body, _progress(*ui.view.loading), keys=keys)
    return Page(name, address, body, _prompt(lobby), _waiting(lobby, room.columns), keys)


def _body(ui: Ui, room: Room, lobby: LobbyView) -> list[Line]:
    settings = settings_pane(ui, lobby, room.columns - _LEAST_PEOPLE_CELLS - 3)
    cells = room.columns - width(settings[0]) - 3
    upper_rows = max(len(settings), 1 + min(len(lobby.people), _PEOPLE_ROWS))
    lower = _lower_half(ui, lobby, room, room.rows - upper_rows)
    logo = banner([lobby.game.title], "orange", room, room.columns)
    logo += [[]] if len(logo) > 3 else []
    # Room is kept for the longest list of settings, so that nothing moves as they are turned.
    if len(logo) + 1 + max(len(lobby.people), MOST_SETTINGS) + len(lower) > room.rows:
        logo = []
    height = max(_PEOPLE_ROWS, room.rows - len(logo) - len(lower) - 1)
    heading = ruled(head_count(lobby), cells)
    body = [*logo, *beside([heading, *_people(lobby, cells, height)], cells, settings)]
    gap = max(len(logo) + 1 + MOST_SETTINGS - len(body), 1)
    return [*body, *[[]] * min(gap, room.rows - len(body) - len(lower)), *lower]


def _progress(done: int, total: int) -> Line:
    filled = _BAR_CELLS * done // max(total, 1)
    bar = Span("█" * filled, "orange"), Span("░" * (_BAR_CELLS - filled), "dim")
    how_far = tr("{number} of {total}", number=done, total=total)
    return [Span(tr("Reading photos") + " ", "bold"), *bar, Span(" " + how_far)]


def with_a_way_back(ui: Ui, page: Page) -> Page:
    """The last game's ending, for someone who was still reading it when the next game began."""
    keys = lobby_menus.join_after_all(ui, ui.view.lobby)
    if not (keys and ui.view.lobby):
        return page
    others = [replace(key, label="") if key.name == "enter" else key for key in page.keys]
    return replace(page, prompt=_prompt(ui.view.lobby), waiting=[], keys=[*keys, *others])


def _people(lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    if len(lobby.people) <= rows:
        return [_person(person, cells, wordy=True) for person in lobby.people]
    half, split = (cells - 1) // 2, min((len(lobby.people) + 1) // 2, rows)
    lines = [_person(person, half, wordy=False) for person in lobby.people[: 2 * split]]
    return beside(lines[:split], half, lines[split:], gap=1)


def _person(person: Person, cells: int, wordy: bool) -> Line:
    tag = name_tag(person)
    if person.host:
        host = clip(person.host, cells // 4)
        # Translators: Both follow a name. {host} owns the laptop that they play on.
        whose = tr("({host}'s bot)", host=host) if person.bot else tr("(with {host})", host=host)
        tag = f" {whose}"
    if person.team and (wordy or not tag):
        tag += f" [{clip(person.team, cells // 4)}]"
    state = Span("")
    if person.votes:
        # Translators: So many want this player to leave the table.
        votes = tr_plural("{n} vote out", "{n} votes out", person.votes)
        state = Span(f" {votes}" if wordy else f" ×{person.votes}", "red")
    elif person.done and wordy:
        state = Span(" " + tr_as("a player's state", "ready"), "green")
    mark = Span("√ ", "green") if person.done else Span("· ", "dim")
    after = [Span(tag, "dim"), state]
    most = cells - 2 - min(text_width(person.name), _LEAST_NAME_CELLS)
    if width(after) > most and not person.votes:
        # The mark says "ready" too.
        after.pop()
    spare = cells - 2 - width(after)
    if width(after) > most and (wordy or person.host):
        # The name matters most.
        return _person(person if wordy else replace(person, host=None), cells, wordy=False)
    return [mark, Span(clip(person.name, spare), "bold" if person.you else ""), *after]


def _lower_half(ui: Ui, lobby: LobbyView, room: Room, rows: int) -> list[Line]:
    cells = room.columns
    problems = [line for text in ui.view.problems[:2] for line in wrap(text, cells, "red", most=3)]
    if lobby.lonely:
        advice = [line for text in alone_advice() for line in wrap(text, cells)]
        return [ruled(tr("Nobody else has turned up"), cells), *advice, *problems]
    notes = [*problems, *wrap(" ".join(_news(lobby)), cells, "blue", most=5)]
    label = Span(tr("Check words:") + " ", "dim")
    below = [
        *([] if notes and room.rows < 24 else [[]]),
        *flow([label, Span(" ".join(lobby.words))], cells),
        *wrap(sentence(Explains.KEEPS_A_RECORD()), cells, "dim"),
        *notes,
    ]
    return [*_how_to_play(lobby, cells, rows - sum(not is_blank(row) for row in below)), *below]


def _news(lobby: LobbyView) -> Iterator[str]:
    yield from about_the_cards(lobby)
    if lobby.watchers:
        yield tr("Watching: {names}.", names=names_within([p.name for p in lobby.watchers], 24))
    if lobby.tables:
        yield from (other_tables(lobby), tr("Press t."))


def _how_to_play(lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    """A list, or else a paragraph. A crowded lobby only points to the rules, which begin so."""
    steps = [
        (Span(f"{number}  ", "bold orange"), text)
        for number, text in enumerate(lesson(lobby.game, lobby.settings), start=1)
    ]
    heading = tr("How to play")
    as_list = [line for number, text in steps for line in hanging(number, text, cells)]
    as_paragraph = flow([s for number, text in steps for s in (number, Span(f"{text} "))], cells)
    for lines in (as_list, as_paragraph):
        if len(lines) < rows:
            return [ruled(heading, cells), *lines]
    return [ruled(tr("How to play: press ?"), cells)]


def _me(lobby: LobbyView) -> Person | None:
    return next((person for person in lobby.people if person.you), None)


def _main_keys(ui: Ui, lobby: LobbyView) -> Iterator[Key]:
    advice, me = lobby.advice, _me(lobby)
    if me and not (advice and advice.blocks):
        yield Key(
            "enter",
            ui.send(Ready, not me.done),
            tr_as("footer", "not ready") if me.done else tr_as("footer", "ready"),
        )
    if advice and advice.fix:
        yield Key(
            "f",
            ui.send(ChangeSettings, advice.fix),
            tr_as("footer", "fix") if advice.blocks else "",
        )
    if any(not person.your_vote for person in lobby.stragglers):
        yield Key("s", ui.send(Start), tr_as("footer", "start without"))
    yield from lobby_menus.join_after_all(ui, lobby)
    if len(lobby.people) < 3 and not lobby.left_behind:
        yield Key("b", ui.send(AddBot), tr_as("footer", "bot"))
    if me and not (lobby.left_behind or lobby.stragglers):
        yield Key("g", lobby_menus.add_guest(ui), tr_as("footer", "guest"))
        yield Key("c", ui.opens(card_menus.new_card), tr_as("footer", "card"))


def _prompt(lobby: LobbyView) -> Line:
    advice, me = lobby.advice, _me(lobby)
    if lobby.knocking:
        return say(tr("A game is under way."), tr("You have asked to join; they decide."))
    if lobby.left_behind:
        return say(tr("The others went on without you."), tr("Press j to ask to join."))
    if len(lobby.people) == 1 and me:
        how = tr("They type lanplay, or share this laptop: press g.")
        return say(tr("Looking for friends."), how)
    if advice and advice.blocks:
        # Translators: {fix} is a label, such as "play 9 cards".
        fix = tr("Press f: {fix}.", fix=fix_label(advice)) if advice.fix else ""
        return say(sentence(advice.text), fix)
    if me is None:
        return say(tr("You are watching."), tr("The game starts when the players are ready."))
    if lobby.stragglers and all(person.your_vote for person in lobby.stragglers):
        return say(tr("You voted to start."), tr("It takes more than half of the laptops."))
    if lobby.stragglers:
        names = names_within([person.name for person in lobby.stragglers], 28)
        vote = tr("Press s to vote to start without {names}.", names=names)
        return say(tr("You are ready."), vote)
    if me.done:
        return say(tr("You are ready."))
    if me.votes and any(person.done and not person.bot for person in lobby.people):
        return say(tr("The table may start without you."), tr("Press Enter when you are ready."))
    hint = tr("Everyone should see the same check words.")
    if advice:
        # Translators: {fix} is a label, such as "play 9 cards".
        hint = tr("Or press f: {fix}.", fix=fix_label(advice))
    return say(tr("Press Enter when all are here."), hint)


def _waiting(lobby: LobbyView, cells: int) -> Line:
    late = [person for person in lobby.people if not person.done and not person.bot]
    names = [you_among_the_awaited() if person.you else person.name for person in late]
    if lobby.knocking:
        names = list(lobby.knocking.players)
    elif len(lobby.people) < 2 or not names or (lobby.advice and lobby.advice.blocks):
        return []
    return [Span(waiting_for(names_within(names, cells - text_width(waiting_for("")))), "dim")]
