"""Sentences about how a game and an evening ended, for every face and the export.

The audit is told at two lengths: `audit_in_short` when the game ends, and `describe_ending` when
the player asks for more. The rest is about scores: the game's, the table's best and the evening's.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from lanplay.games import GAMES
from lanplay.games.base import Standing
from lanplay.i18n.sentences import listed, sentence, tr, tr_plural
from lanplay.record.audit import accusation
from lanplay.record.caveats import accuses_nobody, in_short, touch_a_pick
from lanplay.record.evening import PastGame
from lanplay.session.view import Ending
from lanplay.ui.wording.game import title


def _verdict(ending: Ending) -> Iterator[str]:
    if ending.verdict == "cheated":
        yield tr("Audit: cheated.")
        for name, offence in ending.cheats.items():
            yield accusation(name, offence)
    elif ending.verdict == "unfinished":
        yield tr("Audit: sound as far as it goes, but unfinished.")
    elif caveats := len(ending.caveats):
        yield tr_plural("Audit: fair, with {n} caveat.", "Audit: fair, with {n} caveats.", caveats)
    else:
        yield tr("Audit: fair.")


def audit_in_short(ending: Ending) -> str:
    """The verdict, and only what can't wait until someone asks: a cheat, or a lost transcript."""
    told = list(_verdict(ending))
    if not ending.transcript:
        told.append(f"{_transcript(ending)}.")
    return " ".join(told)


def _audit_of(ending: Ending) -> Iterator[str]:
    yield from _verdict(ending)
    is_fair = ending.verdict not in ("cheated", "unfinished")
    if is_fair and not touch_a_pick(ending.caveats):
        yield _nobody_could_peek(ending)
    if ending.shared:
        yield who_shared(ending.shared)
    if ending.forked:
        yield tr("The table split on the way, so others may have another ending.")
    if ending.caveats:
        yield from in_short(ending.caveats)
        yield accuses_nobody()


def _nobody_could_peek(ending: Ending) -> str:
    if ending.shared:
        return no_laptop_could_peek()
    return tr("Nobody could peek, and no pick was tampered with.")


def no_laptop_could_peek() -> str:
    return tr("No laptop could peek at another's picks.")


def who_shared(shared: Mapping[str, Sequence[str]]) -> str:
    groups = "; ".join(listed([owner, *guests]) for owner, guests in shared.items())
    return tr("Shared a laptop: {groups}.", groups=groups)


def describe_ending(ending: Ending) -> list[str]:
    return [" ".join(_audit_of(ending)), _fingerprint(ending), _transcript(ending)]


def _fingerprint(ending: Ending) -> str:
    fingerprint = ending.fingerprint
    if ending.finished:
        return tr("Fingerprint, the same on every laptop: {fingerprint}", fingerprint=fingerprint)
    return tr("Fingerprint: {fingerprint}", fingerprint=fingerprint)


def _transcript(ending: Ending) -> str:
    if ending.transcript:
        return tr("Transcript: {path}", path=ending.transcript)
    return tr("Transcript: not saved")


def outcome(ending: Ending) -> str:
    if not ending.finished:
        return tr("The game ended unfinished.")
    return sentence(ending.play.standing.outcome)


def ranking(standing: Standing) -> list[str]:
    """Each name with its score, the best first. Empty for a table that wins or loses together."""
    if standing.won is not None:
        return []
    return [f"{name} {score}" for name, score in Counter(standing.scores).most_common()]


def against_the_best(ending: Ending) -> str:
    feat = ending.play.standing.feat
    best = ending.best_before
    if feat is None or best is None or not ending.finished:
        return ""
    if feat > best:
        return tr("A new best for this table! The old one was {best}.", best=best)
    if feat == best:
        return tr("That equals this table's best.")
    return best_so_far(best)


def best_so_far(best: int) -> str:
    return tr("This table's best run is {best}.", best=best)


def tonight(ending: Ending) -> list[str]:
    """The evening's totals, once there has been a rematch."""
    finished = [game for game in ending.evening if game.finished]
    if len(finished) < 2:
        return []
    return evening_totals(finished)


def evening_totals(games: Sequence[PastGame]) -> list[str]:
    """A line for each variant that was played to its end, since their scores don't add up."""
    by_title: dict[str, list[PastGame]] = {}
    for game in games:
        if game.finished:
            name = title(GAMES[game.game], {"variant": game.variant})
            by_title.setdefault(name, []).append(game)
    return [_total(name, played) for name, played in by_title.items()]


def _total(name: str, games: Sequence[PastGame]) -> str:
    heading = tr_plural("{title} ({n} game)", "{title} ({n} games)", len(games), title=name)
    scores = Counter[str]()
    for game in games:
        scores.update(game.scores)
    feats = [game.feat for game in games if game.feat is not None]
    if feats:
        # Translators: {heading} is such as "One of Us (2 games)".
        return tr("{heading}: the best run was {run}.", heading=heading, run=max(feats))
    played_together = games[0].won is not None
    if played_together:
        wins = tr_plural("{n} win", "{n} wins", sum(bool(game.won) for game in games))
        points = tr_plural("{n} point", "{n} points", scores.total())
        # Translators: such as "One of Us (2 games): 1 win, and 19 points in all."
        return tr(
            "{heading}: {wins}, and {points} in all.", heading=heading, wins=wins, points=points
        )
    if not scores:
        return f"{heading}."
    ranked = ", ".join(f"{who} {score}" for who, score in scores.most_common())
    # Translators: such as "Orangino (2 games), in all: Ada 6, Bo 4."
    return tr("{heading}, in all: {scores}.", heading=heading, scores=ranked)
