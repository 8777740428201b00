"""Sentences about a game that more than one face, the audit or the export has to say."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from lanplay.cards import TRAIT_COLOURS, Card
from lanplay.games.base import Entry, Game, Option, Result, Settings, Standing, counted, listed
from lanplay.session.view import Ending, LobbyView, OtherTable, PlayView, Question

KEEPS_A_RECORD = "Every laptop keeps a transcript of the game, with everyone's picks."
AGAINST_POINTING = "It differs from your teammate's pointing."
FAIRNESS = (
    "Nobody can peek: your pick stays on your laptop until everyone's is fixed, and no laptop is "
    "in charge. `lanplay audit` checks a game afterwards."
)
LEAVING = "The others play on, and you can ask them to let you back in."
FORKING = (
    "This splits the game: those here go on by themselves, with the score so far and a new card. "
    "It takes the word of all who are here, and the transcript will call it a fork."
)
ROLES = {
    "playing": "Watch this one: you are in from the next card.",
    "skipped": "The table skipped you.",
    "joining": "Taking your seat…",
    "watching": "You are watching.",
}


def shared_length(old: Sequence[Entry], new: Sequence[Entry]) -> int:
    if new[: len(old)] == old:
        return len(old)
    return next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))


def title(game: Game, settings: Settings) -> str:
    variant = str(settings["variant"])
    return game.title if variant == next(iter(game.variants)) else f"{game.title}: {variant}"


def describe_card(card: Card) -> str:
    if card.kind == "trait":
        return f"{card.text} ({card.colour}): {card.detail}"
    if card.kind == "picture":
        return f"{card.text}. Picture: {card.detail}"
    return {"quote": f"“{card.text}”", "song": f"The song “{card.text}”"}.get(
        card.detail, card.text
    )


def describe_option(option: Option) -> str:
    return f"{option.value} ({option.label})" if type(option.value) is int else option.label


def describe_picks(result: Result) -> list[str]:
    lines = []
    for name, pick in result.picks.items():
        who = f"{name}, in focus," if name == result.focus else name
        if pick is None:
            lines.append(f"{who} {'picked two colours' if name in result.split else 'withheld'}.")
        elif len(pick) == 2:
            own, other = map(describe_option, pick)
            lines.append(f"{who} gave themselves {own}, and the other {other}.")
        else:
            lines.append(
                f"{who} {'said' if result.focus else 'picked'} {describe_option(pick[0])}."
            )
    return lines


def describe_ending(ending: Ending) -> list[str]:
    caught = [f"{name}'s laptop {offence}." for name, offence in ending.cheats.items()]
    verdict = {
        "fair": "fair. Nobody could peek, and every signature holds.",
        "unfinished": "sound as far as it goes, but unfinished.",
        "cheated": f"cheated. {' '.join(caught)}",
    }.get(ending.verdict, ending.verdict)
    return [
        f"Audit: {verdict}" + " The game was forked on the way." * ending.forked,
        f"Fingerprint, the same on every laptop: {ending.fingerprint}"
        if ending.finished
        else f"Fingerprint: {ending.fingerprint}",
        f"Transcript: {ending.transcript or 'not saved'}",
    ]


def recap(log: Sequence[Entry]) -> list[str]:
    """Who was picked for what, who thinks alike, and where self-image and the panel differed."""
    results = [entry for entry in log if isinstance(entry, Result)]
    about_people = [r for r in results if type(r.options[0].value) is str]
    about_traits = [r for r in results if type(r.options[0].value) is int]
    return [*_alike(results), *_picked_for(about_people), *_surprises(about_traits)]


def _picked_for(results: Sequence[Result]) -> list[str]:
    cards: dict[str, list[str]] = {}
    for result in results:
        if result.scored:
            votes = Counter(pick[0].label for pick in result.picks.values() if pick)
            cards.setdefault(votes.most_common(1)[0][0], []).append(result.card.text)
    ranked = sorted(cards.items(), key=lambda item: -len(item[1]))
    return [f"{name} is: {' / '.join(texts)}" for name, texts in ranked]


def _alike(results: Sequence[Result]) -> list[str]:
    agreed: Counter[tuple[str, str]] = Counter()
    for result in results:
        picks = [(name, pick) for name, pick in result.picks.items() if pick and len(pick) == 1]
        agreed.update((a, b) for (a, x), (b, y) in combinations(picks, 2) if x == y)
    return [
        f"{listed(pair)} think alike: the same pick on {counted(times, 'card')} of {len(results)}."
        for pair, times in agreed.most_common(1)
    ]


def _surprises(results: Sequence[Result]) -> list[str]:
    gaps = []
    for result in results:
        shown = {name: pick for name, pick in result.picks.items() if pick}
        for name in [result.focus] if result.focus else shown:
            others = [pick[-1].number for other, pick in shown.items() if other != name]
            if name in shown and others:
                own, seen = shown[name][0].number, sum(others) / len(others)
                who = "the panel" if result.focus else "the other"
                line = f"{name} on “{result.card.text}”: said {own}, and {who} said {seen:.2g}."
                gaps.append((abs(own - seen), line))
    return [line for gap, line in sorted(gaps, key=lambda item: -item[0])[:3] if gap]


def outcome(ending: Ending) -> str:
    return ending.play.standing.outcome if ending.finished else "The game ended unfinished."


def ranking(standing: Standing) -> list[str]:
    ranked = sorted(standing.scores.items(), key=lambda item: -item[1])
    return [] if standing.won is not None else [f"{name} {score}" for name, score in ranked]


def own_pick(question: Question) -> str:
    return f"Your pick: {' and '.join(map(describe_option, question.own or ()))}"


def pointing(play: PlayView) -> str:
    if play.pointed is None:
        return f"{play.teammate} hasn't pointed yet."
    return f"{play.teammate} points at {play.pointed.label}."


def waits_for_you_alone(play: PlayView | None) -> bool:
    return play is not None and [p.you for p in play.people if p.name in play.waiting] == [True]


def deck_summary(lobby: LobbyView) -> str:
    if lobby.deck is None:
        return "on its way"
    name = "built-in" if lobby.deck.name == lobby.game.deck else lobby.deck.name
    return f"{name} ({lobby.pool})"


def trait_choice(settings: Settings) -> str:
    if only := str(settings["only"]).splitlines():
        return counted(len(only), "single card")
    colours = str(settings["colours"]).split(",")
    missing = [colour for colour in TRAIT_COLOURS if colour not in colours]
    if len(missing) < 2:
        return f"all but {missing[0]}" if missing else "all colours"
    return ", ".join(colours) if len(colours) < 3 else counted(len(colours), "colour")


def other_tables(lobby: LobbyView) -> str:
    return f"{counted(len(lobby.tables), 'other table')} on this network."


def describe_table(table: OtherTable) -> str:
    doing = "playing" if table.playing else "gathering"
    return f"{table.name or 'Unnamed table'}, {doing}: {listed(table.players) or 'nobody yet'}"
