"""The keys of a game's page: first those that answer the question, and then the table's.

An answer names the question that was on the screen, so a late key can't answer the next one. An ask
with several questions gathers its numbers in `Ui.entered`, and sends nothing until the last.
"""

from collections.abc import Iterator
from functools import partial

from lanplay.games.base import Option
from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import AddBot, Answer, Fork, GoOn, Join, Point, Swap
from lanplay.session.view import Form, PlayView, Question, Trouble
from lanplay.ui.screen import lobby_menus, menus, vote_menus
from lanplay.ui.screen.lobby_keys import switch_tables
from lanplay.ui.screen.new_card import KEY_AT_ANY_TIME, NewCard
from lanplay.ui.screen.page import GLIMPSE_S, Key, Ui, legend_key
from lanplay.ui.screen.widgets import yes_no_keys
from lanplay.ui.wording.game import own_pick, pointing, swap_loses_picks


def play_keys(ui: Ui, play: PlayView) -> list[Key]:
    keys: list[Key] = []
    if play.question and not play.trouble:
        keys += _answer_keys(ui, play, play.question)
        keys += _keys_around_the_answer(ui, play, play.question)
    keys += _table_keys(ui, play)
    if play.role == "playing" and not play.trouble:
        keys.append(Key("c", partial(_point_to_the_card_key, ui)))
    return [*keys, *menus.usual_keys(ui)]


def _point_to_the_card_key(ui: Ui) -> None:
    """Answers the lobby's `c`. It can't type a card here, as in trouble it means "carry on"."""
    ui.flash(tr("To type a card during a game, press {key}.", key=KEY_AT_ANY_TIME))


def _answer_keys(ui: Ui, play: PlayView, question: Question) -> list[Key]:
    is_open = question.changeable or not question.answered
    if question.form is Form.GO_ON and not question.answered:
        return [_going_on_key(ui, play, question)]
    if question.form is Form.YES_NO and is_open:
        return _yes_or_no_keys(ui, play, question)
    if question.form is Form.NUMBERS and is_open:
        return _number_keys(ui, play, question)
    return []


def _going_on_key(ui: Ui, play: PlayView, question: Question) -> Key:
    if question.is_next:
        go_on = ui.send(GoOn, question.id)
        label = tr_as("footer", "next card")
    else:
        go_on = ui.send(Answer, question.id, True)
        label = tr_as("footer", "show your number")
    if play.role == "skipped":
        label = tr_as("footer", "come back")
    return Key("enter", go_on, label)


def _yes_or_no_keys(ui: Ui, play: PlayView, question: Question) -> list[Key]:
    """The letters for yes and no, and mostly the options' numbers too."""
    yes = ui.send(Answer, question.id, True)
    no = ui.send(Answer, question.id, False)
    is_secret = play.ask is None or play.ask.is_secret
    keys = yes_no_keys(yes, no, is_secret)
    if ui.turns.asks_everyone:
        # No handover comes first, so a number could be the last pick, pressed twice.
        return keys
    for option in question.options:
        keys.append(Key(str(option.number), ui.send(Answer, question.id, option.value)))
    return keys


def _number_keys(ui: Ui, play: PlayView, question: Question) -> list[Key]:
    numbers = f"{question.options[0].number}-{question.options[-1].number}"
    if question.answered:
        label = tr_as("footer", "change")
    else:
        label = tr_as("footer", "pick")
    keys = [legend_key(numbers, label)]
    for option in question.options:
        keys.append(Key(str(option.number), partial(_choose, ui, play, question, option)))
    return keys


def _keys_around_the_answer(ui: Ui, play: PlayView, question: Question) -> Iterator[Key]:
    if ui.is_pick_begun:
        yield Key("escape", ui.start_over, tr_as("footer", "cancel"))
        return
    if question.is_next and play.result:
        # The controller takes this key at any moment. It is shown while there is time to talk.
        yield Key(KEY_AT_ANY_TIME, ui.opens(NewCard()), tr_as("footer", "type a card"))
    if question.own and not question.is_next:
        yield Key("v", partial(ui.flash, own_pick(question), GLIMPSE_S), tr_as("footer", "view"))
    if play.teammate and question.form is Form.NUMBERS:
        yield Key("p", partial(_begin_pointing, ui), tr_as("footer", "point"))
        yield Key("t", partial(_look_at_pointing, ui, play), tr_as("footer", "teammate"))
    if play.can_swap:
        if swap_loses_picks(play):
            swap = ui.opens(menus.confirm_swap)
        else:
            swap = ui.send(Swap, seat=play.seat)
        yield Key("s", swap, tr_as("footer", "swap"))


def _begin_pointing(ui: Ui) -> None:
    ui.pointing = True


def _look_at_pointing(ui: Ui, play: PlayView) -> None:
    ui.looked_at = play.pointed
    ui.flash(pointing(play), GLIMPSE_S)


def _choose(ui: Ui, play: PlayView, question: Question, option: Option) -> None:
    """Takes a number key: as a pointing, as one answer of several, or as the last, which seals."""
    has_more_questions = len(ui.entered) + 1 < len(question.texts)
    if ui.pointing:
        ui.pointing = False
        ui.send(Point, option.value, seat=play.seat)()
        ui.flash(tr("Pointed. Now seal your own pick."))
    elif has_more_questions:
        ui.entered += (option,)
    else:
        options = (*ui.entered, option)
        ui.entered = ()
        ui.send(Answer.of, question.id, options)()
        if question.answered:
            # Otherwise nothing would show that the key was taken.
            ui.flash(tr("Sealed again."), GLIMPSE_S)


def _table_keys(ui: Ui, play: PlayView) -> Iterator[Key]:
    if play.admit:
        yield Key("a", ui.send(Answer, play.admit.id, True))
        yield Key("d", ui.send(Answer, play.admit.id, False))
    yield from switch_tables(ui)
    if play.trouble:
        yield from _trouble_keys(ui, play.trouble)
    if play.role == "playing":
        yield from _voting_key(ui, play)


def _voting_key(ui: Ui, play: PlayView) -> Iterator[Key]:
    """The key for the menu of votes. Its label is the likeliest reason to want it just now."""
    has_someone_to_skip = any(
        person.skipped or person.your_vote or person.name in play.waiting
        for person in vote_menus.votable_people(ui, play)
    )
    open_the_menu = ui.opens(vote_menus.skip)
    if vote_menus.is_held_up(ui, play):
        yield Key("k", open_the_menu, tr_as("footer", "skip a player"))
    elif play.turned_away:
        # Translators: It is for someone whom the table has turned away.
        yield Key("k", ui.opens(vote_menus.let_back_in), tr_as("footer", "let back in"))
    elif play.watchers:
        yield Key("k", open_the_menu, tr_as("footer", "spectators"))
    elif has_someone_to_skip:
        yield Key("k", open_the_menu)


def _trouble_keys(ui: Ui, trouble: Trouble) -> Iterator[Key]:
    if trouble.tables and not ui.view.next_table:
        if len(trouble.tables) == 1:
            join = ui.send(Join, trouble.tables[0].id)
        else:
            join = ui.opens(lobby_menus.tables)
        yield Key("j", join, tr_as("footer", "join another table"))
    if "fork" in trouble.offers:
        if trouble.without:
            # Going on without the other of two laptops has been explained already.
            fork = ui.send(Fork)
        else:
            fork = ui.opens(menus.confirm_fork)
        yield Key("c", fork, tr_as("footer", "carry on"))
    if "bot" in trouble.offers:
        yield Key("b", ui.send(AddBot), tr_as("footer", "add a bot"))
    if "end" in trouble.offers:
        yield Key("e", ui.opens(menus.confirm_end), tr_as("footer", "end the game"))
