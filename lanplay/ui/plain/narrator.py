"""Tells what changed from one view to the next, in whole sentences."""

from collections.abc import Callable, Iterator

from lanplay.decks.cards import Card
from lanplay.games.base import Advice, Result
from lanplay.i18n.sentences import labelled, listed, sentence, sentences, tr
from lanplay.net.advice import alone_advice
from lanplay.session.view import Ending, Form, LobbyView, Notice, Person, PlayView, Question, View
from lanplay.text import harmless
from lanplay.ui.changes import Began, Change, Differ, Logged
from lanplay.ui.frontend import Frontend
from lanplay.ui.output import say_in_rows
from lanplay.ui.plain.words import type_yes_or_no, typed, values
from lanplay.ui.turns import Turn
from lanplay.ui.wording import ending as ending_wording
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import lobby as lobby_wording
from lanplay.ui.wording.recap import recap

_OFFERS = {"fork": "carry-on", "bot": "bot", "end": "end"}
_SAID_ONCE_A_NIGHT = ("record", "address", "lesson")


class Narrator(Frontend):
    """The output of plain mode, and of a bot or a demo that nobody plays."""

    def __init__(self, write: Callable[[str], object] = say_in_rows, prompts: bool = False) -> None:
        """Without `prompts` nobody is at the keys, so only the story is told."""
        self._write, self._prompts = write, prompts
        self._differ = Differ()
        self._turn: Turn | None = None

    def show(self, view: View, turn: Turn | None = None) -> None:
        self._turn = turn
        lines = [line for change in self._differ.changes(view) for line in self._tell(change, view)]
        if lines:
            self._write("\n".join(map(harmless, lines)))

    def _tell(self, change: Change, view: View) -> Iterator[str]:
        match change:
            case Notice():
                yield change.text
            case LobbyView():
                yield from self._lobby(change, view)
            case Began(play):
                begins = tr("{game} begins.", game=wording.title(play.game, play.settings))
                yield from self._once(
                    "start", begins, wording.left_out(play.left_out), about=play.id
                )
            case Logged():
                yield from self._logged(change)
            case PlayView():
                yield from self._play(change)
            case Ending():
                yield from ending_lines(change)
                if self._prompts and change.transcript:
                    yield keepsake_offer(change)
                self._differ.forget_topics(but=_SAID_ONCE_A_NIGHT)

    def _once(self, topic: str, *lines: str, about: object = None) -> Iterator[str]:
        if self._differ.is_new(topic, about or lines):
            yield from filter(None, lines)

    def _lobby(self, lobby: LobbyView, view: View) -> Iterator[str]:
        yield from self._once("problems", *view.problems)
        done, total = view.loading or (0, 0)
        loading = (
            tr("Reading photos: {percent}%.", percent=25 * (4 * done // total)) if total else ""
        )
        yield from self._once("loading", loading)
        yield from self._once("people", at_the_table(lobby))
        yield from self._once("sharing", *lobby_wording.sharing(lobby))
        yield from self._once("alone", *(alone_advice() if lobby.lonely else ()))
        yield from self._once("cards", *lobby_wording.about_the_cards(lobby))
        if self._prompts:
            yield from self._lobby_prompts(lobby, view)
        else:
            advice = lobby.advice if len(lobby.people) > 2 else None
            yield from self._once("advice", sentence(advice.text) if advice else "")

    def _lobby_prompts(self, lobby: LobbyView, view: View) -> Iterator[str]:
        advice = lobby.advice if len(lobby.people) > 1 else None
        yield from self._once("record", sentence(wording.Explains.KEEPS_A_RECORD()))
        addresses = (tr("Your address is {address}.", address=each) for each in view.addresses[:1])
        yield from self._once("address", *addresses)
        yield from self._once("settings", settings_line(lobby))
        yield from self._once("lesson", *wording.lesson(lobby.game, lobby.settings))
        yield from self._once("advice", _advice_line(advice) if advice else "")
        hint = tr("Type {tables} to list them.", tables=typed("tables"))
        yield from self._once(
            "tables", f"{lobby_wording.other_tables(lobby)} {hint}" if lobby.tables else ""
        )
        behind = tr("Type {join} to ask them to let you in.", join=typed("join"))
        yield from self._once("left-behind", behind if lobby.left_behind else "")
        late = tuple(person.name for person in lobby.stragglers)
        vote = tr(
            "Type {start} to vote to start without {names}.", start=typed("start"), names=late
        )
        yield from self._once("stragglers", vote if late else "")
        knocking = tr("A game is under way, and you have asked to join.")
        yield from self._once("knock", knocking if lobby.knocking else "")
        if len(lobby.people) > 1 and not (advice and advice.blocks):
            words = tr("Check words, the same for all: {words}.", words=" ".join(lobby.words))
            yield from self._once("words", words)
            yield from self._once("ready", _ready_line(lobby))

    def _play(self, play: PlayView) -> Iterator[str]:
        if play.result is None and (card := play.standing.card):
            heading = ". ".join(sentences(play.standing.status)) + "."
            if play.standing.focus:
                heading += " " + tr("{name} is in focus.", name=play.standing.focus)
            yield from self._card(card, heading)
            if play.ask and play.ask.hint:
                yield from self._once("hint", sentence(play.ask.hint), about=card)
        if play.early:
            yield from self._once("early", *result_lines(play.early), about=play.early)
        if trouble := play.trouble:
            offers = listed([typed(_OFFERS[offer]) for offer in trouble.offers], "or")
            hint = " " + tr("You can type {commands}.", commands=offers) if self._prompts else ""
            if self._prompts and trouble.without:
                hint = " " + tr(
                    "Go on without {names}? Type {command}.",
                    names=trouble.without,
                    command=typed("carry-on"),
                )
            yield from self._once("trouble", trouble.text + hint)
            if self._prompts and trouble.tables:
                tables = (
                    tr("Here too: {table}.", table=lobby_wording.describe_table(t))
                    for t in trouble.tables
                )
                yield from self._once(
                    "elsewhere",
                    *tables,
                    tr("Type {join} to ask to join them.", join=typed("join")),
                )
        else:
            yield from self._once("trouble")
        if self._prompts:
            yield from self._prompt(play)

    def _card(self, card: Card, heading: str = "") -> list[str]:
        lines = list(self._once("card", heading, card_line(card), about=card))
        return ["", *lines] if lines else []

    def _prompt(self, play: PlayView) -> Iterator[str]:
        question = play.question
        idle = question is None and (play.role != "playing" or play.ask is not None)
        doing = sentence(play.doing)
        yield from self._once("doing", doing if idle and not play.trouble else "")
        turn, asked = self._turn, question and question.id
        yield from self._once("turn", turn_line(turn), about=turn and (turn, asked))
        if question and not question.answered:
            yield from self._once("question", question_line(question, play), about=question.id)
        elif question and question.own and question.kind != "show" and not play.early:
            warning = (
                f" {sentence(wording.Explains.AGAINST_POINTING())}" if play.against_pointing else ""
            )
            yield from self._once(
                "sealed", tr("Sealed.") + warning, about=(question.id, question.own)
            )
        if question and play.pointed:
            cue = tr(
                "{name} has pointed. Type {teammate} to hear at whom.",
                name=play.teammate or "",
                teammate=typed("teammate"),
            )
            yield from self._once("pointed", cue, about=(question.id, play.pointed))
        hint = tr("Type {admit} or {decline}.", admit=typed("admit"), decline=typed("decline"))
        yield from self._once(
            "admit", f"{sentence(play.admit.texts[0])} {hint}" if play.admit else ""
        )
        votes = (
            tr("Votes to skip {name}: {votes}.", name=p.name, votes=p.votes)
            for p in play.people
            if p.votes and not p.skipped
        )
        yield from self._once("votes", *votes)
        # Every single seal would be too much to listen to.
        few = len(play.waiting) == 1 and not (question and not question.answered)
        yield from self._once("waiting", waiting_line(play) if few or play.offline else "")

    def _logged(self, logged: Logged) -> Iterator[str]:
        entry, play = logged.entry, logged.play
        if isinstance(entry, Result):
            yield from self._card(entry.card)
            yield from result_lines(entry)
        else:
            yield sentence(entry)
        if entry is play.log[-1] and any(play.standing.scores.values()):
            scores = ", ".join(ending_wording.ranking(play.standing))
            yield from self._once(
                "scores", tr("Scores: {scores}.", scores=scores) if scores else ""
            )


def at_the_table(lobby: LobbyView) -> str:
    people = tuple(map(_described, lobby.people)) or tr("no players")
    if lobby.table:
        line = tr("At table {table}: {people}.", table=lobby.table, people=people)
    else:
        line = tr("At the table: {people}.", people=people)
    if len(lobby.people) > 1:
        line += f" {lobby_wording.head_count(lobby)}."
    if watchers := tuple(person.name for person in lobby.watchers):
        line += " " + tr("Watching: {names}.", names=watchers)
    return line


def _described(person: Person) -> str:
    name = person.name
    if person.you:
        name = tr("{name} (you)", name=name)
    elif person.bot:
        name = tr("{name} (bot)", name=name)
    return tr("{name} of team {team}", name=name, team=person.team) if person.team else name


def settings_line(lobby: LobbyView) -> str:
    settings = lobby.settings
    dials = [(dial, settings[dial.name]) for dial in lobby.game.dials(settings)]
    parts = [
        labelled(sentence(dial.label), wording.dial_value(dial, value)) for dial, value in dials
    ]
    if "colours" in settings:
        parts.append(tr("Traits: {choice}", choice=lobby_wording.trait_choice(settings)))
    deck = tr("Deck: {deck}.", deck=lobby_wording.deck_summary(lobby))
    return ". ".join([wording.title(lobby.game, settings), *parts, deck])


def _advice_line(advice: Advice) -> str:
    if not (advice.fix and advice.fix_label):
        return sentence(advice.text)
    # Translators: {label} is such as "play 9 cards".
    hint = tr("Type {fix} for this: {label}.", fix=typed("fix"), label=advice.fix_label)
    return f"{sentence(advice.text)} {hint}"


def _ready_line(lobby: LobbyView) -> str:
    ready = tuple(person.name for person in lobby.people if person.done)
    line = tr("Ready: {names}.", names=ready or tr("nobody yet"))
    if any(person.you and not person.done for person in lobby.people):
        # Translators: when you are ready.
        line += " " + tr("Press Enter when you are.")
    return line


def card_line(card: Card) -> str:
    return tr("Card: {card}", card=wording.describe_card(card))


def question_line(question: Question, play: PlayView) -> str:
    text = " ".join(sentences(question.texts))
    if question.kind == "next" and play.role == "playing":
        return tr("Talk it over. Then press Enter for the next card.")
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


def turn_line(turn: Turn | None) -> str:
    if turn is None:
        return ""
    if turn.is_again:
        return tr(
            "{name} takes a second turn. Type a new pick, or just press Enter to keep the first.",
            name=turn.name,
        )
    if turn.is_taken:
        return tr("{name}'s turn.", name=turn.name)
    return tr("Pass the keyboard to {name}. {name}: press Enter.", name=turn.name)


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


def result_lines(result: Result) -> list[str]:
    return [*wording.describe_picks(result), wording.verdict_of(result)]


def keepsake_offer(ending: Ending) -> str:
    if ending.evening[1:]:
        return tr(
            "For a page to send to the group, type {save}, or {save} {evening}.",
            save=typed("save"),
            evening=values()["evening"],
        )
    return tr("For a page to send to the group, type {save}.", save=typed("save"))


def ending_lines(ending: Ending) -> list[str]:
    lines = ["", ending_wording.outcome(ending)]
    lines += filter(None, [ending_wording.against_the_best(ending)])
    if scores := ending_wording.ranking(ending.play.standing):
        lines.append(tr("Final scores: {scores}.", scores=", ".join(scores)))
    if totals := ending_wording.tonight(ending):
        lines += [tr("Tonight:"), *(f"  {total}" for total in totals)]
    for heading, facts in recap(ending.play.log).items():
        lines += [labelled(heading, "").rstrip()]
        lines += (f"  {labelled(listed(fact.who), fact.what)}" for fact in facts)
    return [*lines, *ending_wording.describe_ending(ending), ""]
