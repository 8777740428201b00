"""Why a game can't go on for this seat, and what its player can do about that.

From the gravest down: someone was caught cheating, our disk is full, the table has gone on without
us, no majority is in reach, or the rules have too few players. `trouble_of` gives the first that
holds. It is worked out afresh for each view, so it goes by itself when its cause does.
"""

from collections.abc import Set
from dataclasses import replace
from typing import Literal

from lanplay.games.base import Pause
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.record.audit import accusation
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.view import Trouble

# Links take a moment to form, so bad news about them waits this long.
SETTLING_S = 2.5


def trouble_of(active: ActiveGame) -> Trouble | None:
    """The gravest one, if there are several."""
    match = active.match
    if match.is_over or match.has_left:
        return None
    if match.is_halted:
        return _with_a_fork(active, Trouble("caught", _about_the_cheats(active)))
    if problem := active.journal.disk_problem:
        text = tr(
            "Can't save the game ({cause}), so it goes on without you. Free some space.",
            cause=problem,
        )
        return Trouble("disk", text, ("end",))
    if active.is_shut_out():
        return _with_a_fork(active, Trouble("shut-out", _about_being_shut_out(active)))
    if match.is_stranded and match.has_started:
        has_settled = active.now_s - active.opened_s >= SETTLING_S
        if has_settled or match.missing <= match.leavers:
            return _with_a_fork(active, _without(active, match.missing))
    step = active.dealer.step
    if isinstance(step, Pause):
        return _paused(active, step)
    return None


def _with_a_fork(active: ActiveGame, trouble: Trouble) -> Trouble:
    """Only someone with a seat can go on without the others."""
    match = active.match
    forkers = tuple(map(active.dealer.name, sorted(match.forkers)))
    if not match.has_seat:
        return replace(trouble, offers=("end",), forkers=forkers)
    return replace(trouble, offers=("fork", "end"), forkers=forkers)


def _about_the_cheats(active: ActiveGame) -> str:
    dealer = active.dealer
    proofs = [active.match.proofs[key] for key in active.match.proofs if key in dealer.players]
    sentences = []
    for proof in proofs:
        name = dealer.name(proof.cheat)
        owner = dealer.seats[proof.cheat].owner
        sentences.append(accusation(name, proof.offence))
        if owner is not None and owner in dealer.players:
            sentences.append(
                tr("{name} played on {owner}'s laptop.", name=name, owner=dealer.name(owner))
            )
    caught = " ".join(sentences)
    return tr(
        "Caught cheating: {sentences} The signed proof is in the transcript.", sentences=caught
    )


def _about_being_shut_out(active: ActiveGame) -> str:
    if active.story.was_removed:
        return tr("The table voted to remove you. You can ask to join again.")
    return tr("The table has gone on without you. You can ask to join again, with your score.")


def _without(active: ActiveGame, gone: Set[bytes]) -> Trouble:
    """For a table that has no majority without these seats."""
    match = active.match
    names = _names(active, gone)
    is_alone = match.in_reach <= match.housemates_of(match.key) | {match.key}
    kind: Literal["alone", "no-majority"] = "no-majority"
    if is_alone:
        kind = "alone"
    if gone <= match.leavers:
        text = tr_plural(
            "{names} left. The game is paused, with the score kept.",
            "{names} left. The game is paused, with the score kept.",
            len(names),
            names=names,
        )
        return Trouble("no-majority", text)
    if gone <= match.in_reach - match.away - match.leavers:
        text = tr(
            "Your vote isn't enough without {names}. Wait for their laptop to vote too, or take "
            "yours back.",
            names=names,
        )
        return Trouble("no-majority", text)
    nearby = [presence for key, presence in active.mesh.everyone().items() if key in gone]
    if any(presence.game != match.game for presence in nearby):
        text = tr("Others from this game are here, but have moved on, and none has its ending.")
        return Trouble(kind, text)
    is_one_of_two = len(match.voters) == 2 and match.own_voter is not None
    if is_one_of_two:
        text = tr_plural(
            "{names} is out of reach. The game goes on by itself when they are back.",
            "{names} are out of reach. The game goes on by itself when they are back.",
            len(names),
            names=names,
        )
        return Trouble(kind, text, without=names)
    if is_alone:
        text = tr("Nobody from this game is in reach. It goes on by itself when they are.")
        return Trouble("alone", text)
    text = tr_plural(
        "Without {names}, too few of you are here. The game waits for them.",
        "Without {names}, too few of you are here. The game waits for them.",
        len(names),
        names=names,
    )
    return Trouble("no-majority", text)


def _names(active: ActiveGame, keys: Set[bytes]) -> tuple[str, ...]:
    """Of the people among them. Bots are named only if there is nobody else."""
    seats = [seat for seat in active.match.seats if seat.key in keys]
    people = [seat for seat in seats if not seat.bot]
    return tuple(active.dealer.name(seat.key) for seat in people or seats)


def _paused(active: ActiveGame, pause: Pause) -> Trouble:
    dealer = active.dealer
    # Translators: {why} is a whole sentence.
    text = tr("Paused, with the score kept. {why} A latecomer can still join.", why=pause.reason)
    takes_latecomers = dealer.game.has_room(dealer.settings, (), dealer.table.seated[0])
    if takes_latecomers and active.match.has_seat:
        return Trouble("paused", text, ("bot", "end"))
    return Trouble("paused", text, ("end",))
