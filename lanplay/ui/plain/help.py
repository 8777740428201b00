"""Plain mode's lists of commands. Each placeholder is a command's word, or an example."""

from lanplay.decks.translated import builtin_cards, translated
from lanplay.games import GAMES, every_dial
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import listed, tr
from lanplay.ui.plain.photos import photos_help
from lanplay.ui.plain.words import commands, typed, values
from lanplay.ui.wording.game import dial_value


def lobby_help() -> list[str]:
    words = _placeholders() | values()
    words |= {
        "games": listed(list(GAMES), "or"),
        "dials": ", ".join(_examples_of_dials()),
        "two_colours": f"{colour_name('red')},{colour_name('blue')}",
        "two_traits": _traits("Patient", "Stylish"),
        "two_vices": _traits("Vain", "Jealous"),
    }
    return [
        # Translators: q is a key, and stays as it is.
        tr(
            "Enter: ready, or not ready after all. {status}: who is here. {rules}. q: leave.",
            **words,
        ),
        # Translators: words in capitals stand for what the player types. Translate them too.
        tr(
            "Settings: {game} NAME ({games}), {variant} NAME, {dials}, {colours} {two_colours}, "
            "{only} {two_traits}, {deck} FILE (or just {deck}, for the built-in one). {fix}.",
            **words,
        ),
        tr(
            "Cards: {card} (then type one of your own, unseen), {add} FILE, {add} {mine}, "
            "{take_back}, {kinds} {pictures}, {kinds} {texts}, {kinds} {all}, {family} {on}, "
            "{family} {off}, {ban} {two_vices}.",
            **words,
        ),
        photos_help(),
        # Translators: words in capitals stand for what the player types. Translate them too.
        tr("After adding a file: {change} NUMBER reads it in another way.", **words),
        tr(
            "More: {guest} NAME (plays on this laptop), {bot}, {team} NAME, {name} NAME, {watch}, "
            "{play}, {remove} NAME, {unskip} NAME, {start} (without those who aren't ready), "
            "{tables}, {join} NUMBER, {new}, {connect} ADDRESS, {language}.",
            **words,
        ),
        tr("{share}: hand lanplay to a laptop that doesn't have it. {share} {off}.", **words),
        tr("{rename} NAME NEW-NAME: give a guest another name.", **words),
        tr("{same}: the guests, bots, settings and cards of last time.", **words),
        tr("After a game: {save}, {save} {evening}, {audit}.", **words),
    ]


def game_help() -> list[str]:
    words = _placeholders()
    return [
        tr(
            "A number or a name, then Enter, seals your pick; another changes it. "
            "Enter alone goes on."
        ),
        # Translators: q is a key, and stays as it is.
        tr(
            "{status}: the card, the score and whom we wait for. {mine}: hear your pick. {swap}. "
            "{rules}. {language}. q: leave.",
            **words,
        ),
        # Translators: words in capitals stand for what the player types. Translate them too.
        tr("Teams: {point} NUMBER or NAME, {teammate}. Latecomers: {admit}, {decline}.", **words),
        tr(
            "Someone is stuck: {skip}, {skip} NAME, {unskip} NAME, {remove} NAME (for good), "
            "{carry_on}, {bot}, {end}.",
            **words,
        ),
        tr(
            "On this laptop: {guest} NAME, {remove} NAME (a guest leaves), "
            "{again} NAME (to change a pick).",
            **words,
        ),
        tr("{card}: type a card of your own, unseen, for the next game.", **words),
        tr("{later}: stop, and keep your seat until you start lanplay again.", **words),
    ]


def _examples_of_dials() -> list[str]:
    """Such as "cards 2". Each shows its second choice, since the first often means "none"."""
    examples = []
    for name, dial in every_dial().items():
        if len(dial.choices) < 2:
            continue
        choice = dial.choices[1]
        if choice in dial.words:
            examples.append(f"{typed(name)} {dial_value(dial, choice)}")
        else:
            # A number is typed bare, without the unit that the lobby shows.
            examples.append(f"{typed(name)} {choice}")
    return examples


def _placeholders() -> dict[str, str]:
    return {command.replace("-", "_"): word for command, word in commands().items()}


def _traits(*english: str) -> str:
    cards = {card.text: card for card in builtin_cards().values()}
    return ",".join(translated(cards[text]).text for text in english)
