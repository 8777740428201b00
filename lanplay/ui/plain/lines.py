"""Plain mode's sentences about a lobby, a game and its ending.

Each function words one thing and remembers nothing. The narrator chooses when to say it, and the
command `status` says some of them again. Where there is nothing to say, a line is empty.
"""

from lanplay.decks.cards import Card
from lanplay.games.base import Advice, Result, Standing
from lanplay.i18n.sentences import labelled, listed, sentence, sentences, tr
from lanplay.session.view import (
    Ending,
    Form,
    LastTime,
    LobbyView,
    OtherTable,
    Person,
    PlayView,
    Question,
    Trouble,
)
from lanplay.ui.plain.words import type_yes_or_no, typed, values
from lanplay.ui.turns import Turn
from lanplay.ui.wording import ending as ending_wording
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import lobby as lobby_wording
from lanplay.ui.wording.last_time import about_last_time
from lanplay.ui.wording.recap import recap

# The command to type for each of a trouble's offers.
_OFFERS = {"fork": "carry-on", "bot": "bot", "end": "end"}


# The lobby.


def loading_line(loading: tuple[int, int] | None) -> str:
    """It moves by quarters, so that a screen reader isn't kept talking."""
    done, total = loading or (0, 0)
    if not total:
        return ""
    quarters = 4 * done // total
    return tr("Reading photos: {percent}%.", percent=25 * quarters)


def address_line(addresses: tuple[str, ...]) -> str:
    if not addresses:
        return ""
    return tr("Your address is {address}.", address=addresses[0])


def at_the_table(lobby: LobbyView, table: str) -> str:
    described = tuple(_described(person) for person in lobby.people)
    people = described or tr("no players")
    if table:
        line = tr("At table {table}: {people}.", table=table, people=people)
    else:
        line = tr("At the table: {people}.", people=people)
    if len(lobby.people) > 1:
        line += f" {lobby_wording.head_count(lobby)}."
    if lobby.watchers:
        watchers = tuple(person.name for person in lobby.watchers)
        line += " " + tr("Watching: {names}.", names=watchers)
    return line


def _described(person: Person) -> str:
    name = person.name
    if person.you:
        name = tr("{name} (you)", name=name)
    elif person.bot:
        name = tr("{name} (bot)", name=name)
    if person.team:
        name = tr("{name} of team {team}", name=name, team=person.team)
    return name


def settings_line(lobby: LobbyView) -> str:
    settings = lobby.settings
    parts = [wording.title(lobby.game, settings)]
    for dial in lobby.game.dials(settings):
        value = wording.dial_value(dial, settings[dial.name])
        parts.append(labelled(sentence(dial.label), value))
    if "colours" in settings:
        parts.append(tr("Traits: {choice}", choice=lobby_wording.trait_choice(settings)))
    parts.append(tr("Deck: {deck}.", deck=lobby_wording.deck_summary(lobby)))
    return ". ".join(parts)


def advice_line(advice: Advice | None) -> str:
    if advice is None:
        return ""
    line = sentence(advice.text)
    if advice.fix and advice.fix_label:
        # Translators: {label} is such as "play 9 cards".
        line += " " + tr("Type {fix} for this: {label}.", fix=typed("fix"), label=advice.fix_label)
    return line


def other_tables_line(lobby: LobbyView) -> str:
    if not lobby_wording.has_other_tables_to_tell_of(lobby):
        return ""
    hint = tr("Type {tables} to list them.", tables=typed("tables"))
    return f"{lobby_wording.other_tables(lobby)} {hint}"


def left_behind_line(lobby: LobbyView) -> str:
    if not lobby.left_behind:
        return ""
    return tr("Type {join} to ask them to let you in.", join=typed("join"))


def last_time_line(offer: LastTime | None) -> str:
    if offer is None:
        return ""
    hint = tr("Type {same} for the same again.", same=typed("same"))
    return f"{about_last_time(offer)} {hint}"


def could_join_line(lobby: LobbyView) -> str:
    has_a_seat = any(person.you for person in lobby.people)
    if lobby.could_join is None or not has_a_seat:
        return ""
    return tr(
        "A game is under way: {names}. Type {join} to ask to join it, or press Enter for a game "
        "of your own.",
        names=lobby.could_join.players,
        join=typed("join"),
    )


def next_table_line(table: OtherTable | None) -> str:
    if table is None:
        return ""
    return tr("Type {join} to watch {names} instead.", join=typed("join"), names=table.players)


def stragglers_line(lobby: LobbyView) -> str:
    if not lobby.stragglers:
        return ""
    names = tuple(person.name for person in lobby.stragglers)
    return tr("Type {start} to vote to start without {names}.", start=typed("start"), names=names)


def knocking_line(lobby: LobbyView) -> str:
    if not lobby.knocking:
        return ""
    return tr("A game is under way, and you have asked to join.")


def check_words_line(lobby: LobbyView) -> str:
    return tr("Check words, the same for all: {words}.", words=" ".join(lobby.words))


def company_line() -> str:
    return tr(
        "Friends type lanplay on their laptops. For each who plays on this one, type {guest} and "
        "their name.",
        guest=typed("guest"),
    )


def ready_line(lobby: LobbyView, is_by_itself: bool) -> str:
    is_ready = any(person.you and person.done for person in lobby.people)
    if is_by_itself and not is_ready:
        return tr("Press Enter when all are here.")
    ready = tuple(person.name for person in lobby.people if person.done)
    line = tr("Ready: {names}.", names=ready or tr("nobody yet"))
    waits_for_you = any(person.you and not person.done for person in lobby.people)
    if waits_for_you:
        # Translators: when you are ready.
        line += " " + tr("Press Enter when you are.")
    return line


# A game.


def card_heading(standing: Standing) -> str:
    heading = ". ".join(sentences(standing.status)) + "."
    if standing.focus:
        heading += " " + tr("{name} is in focus.", name=standing.focus)
    return heading


def card_line(card: Card) -> str:
    return tr("Card: {card}", card=wording.describe_card(card))


def doing_line(play: PlayView) -> str:
    """For a player who is asked nothing. The short wait while a card is dealt goes unsaid."""
    is_being_dealt = play.role == "playing" and play.ask is None
    if play.question or play.trouble or is_being_dealt:
        return ""
    return sentence(play.doing)


def turn_line(turn: Turn) -> str:
    if turn.is_again:
        return tr(
            "{name} takes a second turn. Type a new pick, or just press Enter to keep the first.",
            name=turn.name,
        )
    whose = tr("{name}'s turn.", name=turn.name)
    if turn.is_taken and turn.is_secret:
        return f"{whose} {sentence(wording.Explains.LOOK_AWAY())}"
    if turn.is_taken:
        return whose
    return tr("Pass the keyboard to {name}. {name}: press Enter.", name=turn.name)


def question_line(question: Question, play: PlayView) -> str:
    if question.is_next and play.role == "playing":
        return tr("Talk it over. Then press Enter for the next card.")
    text = " ".join(sentences(question.texts))
    if question.form is Form.YES_NO:
        return f"{text} {type_yes_or_no()}"
    if question.form is Form.GO_ON:
        return text + " " + tr("Press Enter.")
    options = ", ".join(
        f"{option.number} {wording.label_of(option)}" for option in question.options
    )
    hush = tr("No talking yet.")
    return f"{text} {options}. {hush} {_how_to_answer(len(question.texts))}"


def _how_to_answer(numbers: int) -> str:
    if numbers == 1:
        return tr("Type a number, then Enter.")
    if numbers == 2:
        return tr("Type both numbers, then Enter.")
    return tr("Type a number for each, then Enter.")


def sealed_line(play: PlayView) -> str:
    line = tr("Sealed.")
    if play.against_pointing:
        line += " " + sentence(wording.Explains.AGAINST_POINTING())
    return line


def pointed_line(play: PlayView) -> str:
    return tr(
        "{name} has pointed. Type {teammate} to hear at whom.",
        name=play.teammate or "",
        teammate=typed("teammate"),
    )


def admit_line(admit: Question | None) -> str:
    if admit is None:
        return ""
    hint = tr("Type {admit} or {decline}.", admit=typed("admit"), decline=typed("decline"))
    return f"{sentence(admit.texts[0])} {hint}"


def vote_lines(play: PlayView) -> list[str]:
    return [
        tr("Votes to skip {name}: {votes}.", name=person.name, votes=person.votes)
        for person in play.people
        if person.votes and not person.skipped
    ]


def watchers_line(play: PlayView) -> str:
    if not play.watchers:
        return tr("Nobody is watching now.")
    return tr("Watching: {names}.", names=play.watchers)


def waiting_line(play: PlayView) -> str:
    if not play.waiting:
        return tr("The table is waiting for nobody.")
    line = tr("Waiting for {names}.", names=tuple(play.waiting))
    if play.offline:
        line += " " + tr(
            "Out of reach: {names}. Type {skip} to vote.",
            names=tuple(play.offline),
            skip=typed("skip"),
        )
    return line


def trouble_hint(trouble: Trouble) -> str:
    """What the player can type about it."""
    if trouble.without:
        return tr(
            "Go on without {names}? Type {command}.",
            names=trouble.without,
            command=typed("carry-on"),
        )
    commands = [typed(_OFFERS[offer]) for offer in trouble.offers]
    return tr("You can type {commands}.", commands=listed(commands, "or"))


def elsewhere_lines(trouble: Trouble) -> list[str]:
    """The tables that the player could go to instead."""
    tables = [
        tr("Here too: {table}.", table=lobby_wording.describe_table(table))
        for table in trouble.tables
    ]
    return [*tables, tr("Type {join} to ask to join them.", join=typed("join"))]


def result_lines(result: Result) -> list[str]:
    return [*wording.describe_picks(result), wording.verdict_of(result)]


def scores_line(standing: Standing) -> str:
    ranking = ending_wording.ranking(standing)
    if not ranking:
        return ""
    return tr("Scores so far: {scores}.", scores=", ".join(ranking))


# The ending.


def ending_lines(ending: Ending) -> list[str]:
    """All but the audit, after a blank line."""
    lines = ["", ending_wording.outcome(ending)]
    against_the_best = ending_wording.against_the_best(ending)
    if against_the_best:
        lines.append(against_the_best)

    ranking = ending_wording.ranking(ending.play.standing)
    if ranking:
        lines.append(tr("Final scores: {scores}.", scores=", ".join(ranking)))

    totals = ending_wording.tonight(ending)
    if totals:
        lines.append(tr("Tonight:"))
        lines.extend(f"  {total}" for total in totals)

    for heading, highlights in recap(ending.play.log).items():
        lines.append(labelled(heading, "").rstrip())
        for who, what in highlights:
            lines.append(f"  {labelled(listed(who), what)}")
    return lines


def audit_line(ending: Ending) -> str:
    more = tr("Type {audit} for details.", audit=typed("audit"))
    return f"{ending_wording.audit_in_short(ending)} {more}"


def keepsake_offer(ending: Ending) -> str:
    if len(ending.evening) > 1:
        return tr(
            "For a page to send to the group, type {save}, or {save} {evening}.",
            save=typed("save"),
            evening=values()["evening"],
        )
    return tr("For a page to send to the group, type {save}.", save=typed("save"))
