"""What a typed line means in plain mode. No reply ever repeats it: it may be a pick."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.games import GAMES, every_dial
from lanplay.games.base import Option
from lanplay.i18n.language import code_in, codes, own_name
from lanplay.i18n.sentences import listed, sentence, sentences, tr
from lanplay.session.commands import (
    KEPT_CARDS,
    AddBot,
    AddFile,
    AddGuest,
    Answer,
    ChangeSettings,
    ComeBack,
    Command,
    Connect,
    End,
    Fork,
    GoOn,
    Join,
    JoinTeam,
    Point,
    Ready,
    Remove,
    Rename,
    ReplaceDeck,
    SitAt,
    Skip,
    Start,
    Swap,
    TakeBack,
    TypeCard,
    Unskip,
    Watch,
)
from lanplay.session.table_cards.trait_names import as_in_the_deck
from lanplay.session.view import Ending, Form, LobbyView, Person, PlayView, Question, View
from lanplay.text import likeness, unaccented
from lanplay.ui.plain import narrator
from lanplay.ui.plain.help import game_help, lobby_help
from lanplay.ui.plain.words import meant, read, typed, values
from lanplay.ui.wording import ending as ending_wording
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import lobby as lobby_wording

# Alone on a line, these stay commands even if a player has that name. Their number still works.
_GAME_WORDS = (
    *(
        "help",
        "rules",
        "status",
        "language",
        "mine",
        "swap",
        "teammate",
        "point",
        "admit",
        "decline",
    ),
    *("skip", "unskip", "remove", "back", "carry-on", "bot", "end"),
)


@dataclass(frozen=True)
class Confirm:
    """A command that is sent only if the next line is a yes."""

    question: str
    command: Command
    # The reply to anything but a yes.
    otherwise: str


@dataclass(frozen=True)
class Secret:
    """A reply that the next person at the keyboard mustn't read."""

    text: str


@dataclass(frozen=True)
class Keepsake:
    """A page to be made of these games."""

    transcripts: list[Path]


@dataclass(frozen=True)
class Speak:
    """A language to speak from now on."""

    code: str


# These mean the same whoever has the keyboard.
ANY_TIME = (
    *("help", "rules", "status", "language", "leave", "end", "bot", "guest"),
    *("skip", "unskip", "remove", "back", "admit", "decline", "\x04"),
)

_VOTES: dict[str, Callable[[str], Command]] = {"skip": Skip, "unskip": Unskip, "remove": Remove}

Reply = Secret | Command | Confirm | Keepsake | Speak | str


def interpret(line: str, view: View) -> list[Reply]:
    try:
        return list(_replies(line, view))
    except LanplayError as refusal:
        return [str(refusal)]


def _replies(line: str, view: View) -> Iterator[Reply]:
    (word, rest), table = read(line), view.play or view.lobby
    if word == "save" and view.ending:
        yield _keepsake(rest, view.ending)
        return
    if table is None:
        return
    if view.play and (rest or word not in _GAME_WORDS) and (pick := _pick(line, view.play)):
        yield pick
    elif word == "help":
        yield from wording.lesson(table.game, table.settings)
        yield from game_help() if view.play else lobby_help()
    elif word == "rules":
        yield from (*map(sentence, table.game.rules), sentence(wording.Explains.FAIRNESS()))
    elif word == "language":
        yield _language(rest)
    elif word == "guest":
        yield (AddGuest(rest) if rest else tr("Type {guest} and a name.", guest=typed("guest")))
    elif word == "bot":
        yield AddBot()
    elif word in _VOTES:
        yield from _vote(word, rest, table)
    elif word in ("tables", "join"):
        yield from _go_elsewhere(rest if word == "join" else None, view)
    elif isinstance(table, PlayView):
        yield from _in_game(word, rest, table)
    else:
        yield from _in_lobby(word, rest, table)


def _not_understood(*advice: str) -> str:
    return " ".join([tr("That was not understood."), *advice])


def _unknown() -> str:
    return _not_understood(tr("Type ? for help."))


def _language(asked: str) -> Reply:
    names = {code: own_name(code) for code in codes()}
    if code := code_in(meant(asked, names)):
        return Speak(code)
    offered = listed([f"{code} ({name})" for code, name in names.items()], "or")
    return tr(
        "Type {language} and one of these: {codes}.", language=typed("language"), codes=offered
    )


def _keepsake(which: str, ending: Ending) -> Reply:
    if not ending.transcript:
        return tr("This laptop has no transcript of that game. A friend's can save the page.")
    if meant(which, values()) not in ("", "evening"):
        words = {"save": typed("save"), "evening": values()["evening"]}
        return _not_understood(tr("Type {save}, or {save} {evening}.", **words))
    evening = [game.transcript for game in ending.evening] if which else []
    return Keepsake(evening or [Path(ending.transcript)])


def _vote(word: str, name: str, table: PlayView | LobbyView) -> Iterator[Reply]:
    people: tuple[Person, ...] = table.people + (
        table.watchers if isinstance(table, LobbyView) else ()
    )
    if name:
        known = [p.name for p in people] + list(
            table.watchers if isinstance(table, PlayView) else ()
        )
        names = [each for each in known if likeness(each) == likeness(name)]
    else:
        late = (table.offline or table.waiting) if isinstance(table, PlayView) else ()
        names = [person.name for person in people if person.name in late and not person.you]
    if len(names) == 1:
        yield _VOTES[word](names[0])
    else:
        yield tr("Type {command} and a player's name.", command=typed(word))


def _go_elsewhere(number: str | None, view: View) -> Iterator[Reply]:
    numbered = {str(n): table for n, table in enumerate(view.tables, start=1)}
    obvious = view.tables[0] if len(view.tables) == 1 else view.lobby and view.lobby.left_behind
    if table := obvious if number == "" else numbered.get(number or ""):
        yield Join(table.id)
        return
    yield from (f"{n}: {lobby_wording.describe_table(table)}." for n, table in numbered.items())
    if view.lobby:
        yield tr(
            "Type {join} and a number, or {new} for a table of your own.",
            join=typed("join"),
            new=typed("new"),
        )
    elif numbered:
        yield tr("Type {join} and a number.", join=typed("join"))
    else:
        yield tr("There is no table to go to just now.")


def _in_lobby(word: str, rest: str, lobby: LobbyView) -> Iterator[Reply]:
    if word in ("", "ready"):
        yield Ready(bool(word) or not any(p.you and p.done for p in lobby.people))
    elif word == "status":
        yield from (narrator.at_the_table(lobby), narrator.settings_line(lobby))
    elif word == "fix" and lobby.advice:
        yield ChangeSettings(lobby.advice.fix)
    elif word == "colours":
        yield ChangeSettings({"colours": rest.lower()})
    elif word in ("game", "variant", "kinds", "family", *every_dial()):
        yield ChangeSettings({word: _value_of(word, rest)})
    elif word in ("only", "ban"):
        yield ChangeSettings({word: as_in_the_deck(rest.split(","), lobby.deck)})
    elif word == "card":
        yield _typed_card(rest, lobby)
    elif word == "add":
        yield _added(rest)
    elif word == "take-back":
        yield TakeBack()
    elif word == "deck":
        yield ReplaceDeck(rest) if rest else ChangeSettings({"deck": ""})
    elif word == "team":
        yield JoinTeam(rest)
    elif word == "name":
        yield Rename(rest)
    elif word == "connect":
        yield Connect(rest)
    elif word in ("watch", "play"):
        yield Watch(word == "watch")
    elif word == "start":
        yield Start()
    else:
        yield SitAt() if word == "new" else _unknown()


def _value_of(setting: str, text: str) -> int | str:
    """A choice goes by its English name, or by the one that the lobby shows."""
    if text.isdecimal() and len(text) < 9:
        return int(text)
    if dial := every_dial().get(setting):
        shown = ((value, wording.dial_value(dial, value)) for value in dial.words)
        found = (value for value, words in shown if unaccented(words) == unaccented(text))
        return next(found, meant(text, {}))
    if setting == "variant":
        variants = ((game, variant) for game in GAMES.values() for variant in game.variants)
        return meant(text, {name: wording.variant_name(game, name) for game, name in variants})
    return meant(text, values())


def _added(source: str) -> Reply:
    if not source:
        return tr(
            "Type {add} and a path, or: {add} {mine}.", add=typed("add"), mine=values()["mine"]
        )
    return AddFile(KEPT_CARDS if meant(source, values()) == "mine" else source)


def _typed_card(text: str, lobby: LobbyView) -> Reply:
    if not lobby.takes_traits:
        return TypeCard(text)
    parts = [part.strip() for part in text.split(";")]
    if len(parts) not in (2, 3):
        return tr(
            "Type {card}, then a trait, its definition and its colour, with ; between them.",
            card=typed("card"),
        )
    return TypeCard(*parts)


def _in_game(word: str, rest: str, play: PlayView) -> Iterator[Reply]:
    question = play.question
    if word == "status":
        card = [narrator.card_line(play.card)] if play.card else []
        yield (
            ". ".join([*sentences(play.standing.status), *ending_wording.ranking(play.standing)])
            + "."
        )
        yield from (*card, narrator.waiting_line(play))
        if question and not question.answered:
            yield narrator.question_line(question, play)
    elif word == "swap" and wording.swap_loses_picks(play):
        yield Confirm(
            tr("Swap the card?") + " " + sentence(wording.Explains.SWAPPING()),
            Swap(seat=play.seat),
            tr("The card stays."),
        )
    elif word == "swap":
        yield Swap(seat=play.seat)
    elif word == "back":
        yield ComeBack()
    elif word == "end":
        yield Confirm(
            tr("End this game on your laptop, and go back to a lobby?"),
            End(),
            tr("You stay."),
        )
    elif word == "carry-on" and play.trouble and play.trouble.without:
        yield Fork()
    elif word == "carry-on" and play.trouble and "fork" in play.trouble.offers:
        text = tr("Carry on without the others?") + " " + sentence(wording.Explains.FORKING())
        yield Confirm(text, Fork(), tr("You go on waiting."))
    elif word == "carry-on":
        yield tr("Carrying on alone is only for players who have no other way to go on.")
    elif word in ("admit", "decline") and play.admit:
        yield Answer(play.admit.id, word == "admit")
    elif word in ("point", "teammate") and not play.teammate:
        yield tr("You have no teammate on another laptop.")
    elif word == "teammate":
        yield Secret(wording.pointing(play))
    elif question is None:
        yield _unknown() if word else narrator.waiting_line(play)
    elif word == "mine" and question.is_hidden:
        yield tr("At a shared keyboard, a sealed pick is never shown again.")
    elif word == "mine" and question.own:
        yield Secret(wording.own_pick(question))
    elif word == "mine":
        yield tr("You haven't sealed a pick.")
    elif word == "point":
        yield from _point(rest, question, play)
    elif question.form is Form.YES_NO and word in ("yes", "1", "no", "2"):
        yield Answer(question.id, word in ("yes", "1"))
    elif question.form is Form.GO_ON and not (word or question.answered):
        yield GoOn(question.id) if question.is_next else Answer(question.id, True)
    elif question.answered:
        yield (_not_understood(tr("Your answer stands.")) if word else narrator.waiting_line(play))
    else:
        if word:
            yield _not_understood()
        yield narrator.question_line(question, play)


def _pick(line: str, play: PlayView) -> Command | None:
    question = play.question
    if question is None or question.form is not Form.NUMBERS:
        return None
    options = _options(line, question, play)
    if len(options) != len(question.texts):
        return None
    return Answer.of(question.id, options)


def _point(text: str, question: Question, play: PlayView) -> Iterator[Reply]:
    if question.form is not Form.NUMBERS:
        yield tr("There is nothing to point at just now.")
    elif len(options := _options(text, question, play)) == 1:
        yield Point(options[0].value, seat=play.seat)
        yield tr("Pointed. Now seal your own pick.")
    else:
        yield _not_understood(tr("Type {point}, and a number or a name.", point=typed("point")))


def _options(text: str, question: Question, play: PlayView) -> list[Option]:
    """By their numbers, or by their labels with commas between. Empty if any is unknown."""
    keys = {str(option.number): option for option in question.options}
    digits = text.replace(" ", "").replace(",", "")
    if all(digit in keys for digit in digits):
        return [keys[digit] for digit in digits]
    # A member's name stands for their team.
    names = {
        likeness(name): option
        for name, colour in play.standing.colours.items()
        for option in question.options
        if option.colour == colour
    }
    names |= {likeness(wording.label_of(option)): option for option in question.options}
    parts = [likeness(part) for part in (text.split(",") if question.texts[1:] else [text])]
    return [names[part] for part in parts] if all(part in names for part in parts) else []
