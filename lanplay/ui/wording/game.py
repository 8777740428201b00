"""Sentences about a game that more than one face, the audit or the export has to say."""

from collections.abc import Mapping

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.games.base import Advice, Dial, Game, Layout, Option, Result, Settings
from lanplay.i18n.colours import colour_name
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.i18n.sentences import labelled, sentence, sentences, tr, tr_as, tr_plural
from lanplay.record.table_news import TableSays
from lanplay.session.view import PlayView, Question


class Explains(Phrasebook):
    """What both terminal faces tell a player at the same moment."""

    KEEPS_A_RECORD = "Every laptop keeps a transcript of the game, with everyone's picks."
    LOOK_AWAY = "Everyone else: look away from the keys."
    ONE_ANSWER = "Decide together: one answer counts for everyone on this laptop."
    AGAINST_POINTING = "It differs from your teammate's pointing."
    FAIRNESS = (
        "Your pick stays on your laptop until everyone's is fixed, and no laptop is in charge. If "
        "the table skips you just then, your pick may be seen, but it won't count, and you are "
        "told. `lanplay audit` checks a game afterwards."
    )
    SWAPPING = "Picks are sealed already. A swap throws them away, and all start on a new card."
    FORKING = (
        "This splits the game: those here go on by themselves, with the score so far and a new "
        "card. It takes the word of all who are here, and the transcript will record the split."
    )


def title(game: Game, settings: Settings) -> str:
    variant = str(settings["variant"])
    default_variant = next(iter(game.variants))
    if variant == default_variant:
        return game.title
    return labelled(game.title, variant_name(game, variant))


def variant_name(game: Game, variant: str) -> str:
    return _in_words(game.variant_names.get(variant, variant))


def lesson(game: Game, settings: Settings) -> list[str]:
    """The three lines that teach the chosen variant."""
    return sentences(game.variants[str(settings["variant"])])


def dial_value(dial: Dial, value: int | str) -> str:
    if value in dial.words:
        return _in_words(dial.words[value])
    if dial.name == "minutes":
        return tr("{minutes} min", minutes=value)
    return str(value)


def fix_label(advice: Advice) -> str:
    """Such as "play 9 cards". Empty if there is no fix."""
    return _in_words(advice.fix_label or "")


def label_of(option: Option) -> str:
    return _in_words(option.label)


def _in_words(text: Fact | str) -> str:
    if isinstance(text, Fact):
        return sentence(text)
    return text


def describe_card(card: Card) -> str:
    if not card.text:
        return translated(card).text
    card = translated(card)
    if card.kind == "trait":
        return _describe_trait(card)
    if card.photo:
        return tr("{caption} (a photo)", caption=card.text)
    if card.kind == "picture":
        return tr("{caption}. Picture: {description}", caption=card.text, description=card.detail)
    if card.sort == "song":
        return tr("The song “{title}”", title=card.text)
    if card.sort:
        return quoted(card)
    if card.detail:
        return f"{card.text} ({card.detail})"
    return card.text


def _describe_trait(card: Card) -> str:
    trait = f"{card.text} ({colour_name(card.colour)})"
    if card.detail:
        return labelled(trait, card.detail)
    return trait


def quoted(card: Card) -> str:
    """Its text in the player's language, in quotation marks if it is a quote or a song."""
    text = translated(card).text
    if card.sort in ("quote", "song"):
        return in_quotation_marks(text)
    return text


def in_quotation_marks(text: str) -> str:
    return tr("“{text}”", text=text)


def describe_option(option: Option) -> str:
    label = label_of(option)
    # To `isinstance`, a yes or a no is a number too.
    is_rating = type(option.value) is int
    if is_rating:
        return f"{option.value} ({label})"
    return label


def describe_picks(result: Result) -> list[str]:
    return [describe_pick(result, name) for name in (*result.picks, *result.passed)]


def describe_pick(result: Result, name: str) -> str:
    pick = result.picks.get(name)
    in_focus = name == result.focus
    if name in result.passed:
        return sentence(TableSays.PASSED(n=1, who=name))
    if name in result.split:
        return _describe_split(name, result.split[name])
    if pick is None and in_focus:
        return tr("{name}, in focus, withheld.", name=name)
    if pick is None:
        # Translators: their pick was sealed, but never shown.
        return tr("{name} withheld.", name=name)
    chosen = tuple(map(describe_option, pick))
    if name in result.converts:
        return tr("{name} said {rating}, and then came over.", name=name, rating=chosen[0])
    if result.layout is Layout.MUTUAL:
        own, seen = chosen
        # Translators: {own} and {seen} are ratings, such as "3 (mostly)".
        return tr(
            "{name} gave themselves {own}, and the other {seen}.", name=name, own=own, seen=seen
        )
    if in_focus:
        return tr("{name}, in focus, said {rating}.", name=name, rating=chosen)
    if result.layout is Layout.SCALE:
        return tr("{name} said {rating}.", name=name, rating=chosen)
    return tr("{name} picked {pick}.", name=name, pick=chosen)


def _describe_split(team: str, picks: Mapping[str, Option]) -> str:
    one, other = picks
    # Translators: the two members of a team picked different players.
    return tr(
        "{team} split: {one} picked {first}, and {other} picked {second}.",
        team=team,
        one=one,
        first=picks[one].label,
        other=other,
        second=picks[other].label,
    )


def verdict_of(result: Result) -> str:
    return f"{sentence(result.verdict)} {sentence(result.reason)}"


def verdict_name(verdict: str) -> str:
    """The audit's verdict on a file, in a word. Programs know it by its English name."""
    names = {
        "fair": tr_as("the audit's verdict", "fair"),
        "cheated": tr_as("the audit's verdict", "cheated"),
        "altered": tr_as("the audit's verdict", "altered"),
        "unfinished": tr_as("the audit's verdict", "unfinished"),
        "unreadable": tr_as("the audit's verdict", "unreadable"),
    }
    return names.get(verdict, verdict)


def left_out(cards: int) -> str:
    if not cards:
        return ""
    return tr_plural(
        "Left out as already seen: {n} card.", "Left out as already seen: {n} cards.", cards
    )


def own_pick(question: Question) -> str:
    options = question.own or ()
    return tr("Your pick: {pick}", pick=tuple(map(describe_option, options)))


def pointing(play: PlayView) -> str:
    teammate = play.teammate or ""
    if play.pointed is None:
        return tr("{teammate} hasn't pointed yet.", teammate=teammate)
    return tr("{teammate} points at {name}.", teammate=teammate, name=play.pointed.label)


def swap_loses_picks(play: PlayView) -> bool:
    we_have_sealed = play.question is not None and play.question.answered
    anyone_has_sealed = we_have_sealed or any(person.done for person in play.people)
    return play.can_swap and anyone_has_sealed


def waits_for_you_alone(play: PlayView | None) -> bool:
    if play is None:
        return False
    awaited = [person for person in play.people if person.name in play.waiting]
    return len(awaited) == 1 and awaited[0].you
