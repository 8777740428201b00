"""How a file of cards was read, in words for its owner."""

from lanplay.decks.cards import Card
from lanplay.decks.choices import Choice
from lanplay.decks.translated import translated
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import in_figures, labelled, tr, tr_plural
from lanplay.session.previews import OtherGame, Preview


def card_in_a_list(card: Card) -> str:
    if card.photo:
        return tr(
            "{caption} (photo, {width} x {height})",
            caption=translated(card).text,
            width=card.photo.width,
            height=card.photo.height,
        )
    if card.kind == "trait":
        return f"{card.text} ({colour_name(card.colour)}): {card.detail}"
    if card.kind == "picture":
        return tr("{caption} (picture)", caption=card.text)
    return card.text


def count_line(preview: Preview) -> str:
    """Such as "ours: 12 cards for One of Us."."""
    if preview.photos == preview.count:
        return labelled(preview.name, tr_plural("{n} photo.", "{n} photos.", preview.photos))
    cards = tr_plural(
        "{deck}: {count} card for {game}.",
        "{deck}: {count} cards for {game}.",
        preview.count,
        deck=preview.name,
        count=in_figures(preview.count),
        game=preview.game.title,
    )
    if not preview.photos:
        return cards
    return cards + " " + tr_plural("{n} is a photo.", "{n} are photos.", preview.photos)


def describe_choice(choice: Choice) -> str:
    """The way in which the file is read now."""
    label = choice.labels.get(choice.way, "")
    match choice.name, choice.way:
        case "sheet", _:
            return tr("The cards are on the sheet {name}.", name=label)
        case "split", "lines":
            return tr("Each line is one card.")
        case "split", "commas":
            return tr("Commas divide the cards.")
        case "split", _:
            return tr("The lines are divided into columns.")
        case "header", True:
            return tr("{text} is the header.", text=label)
        case "header", _:
            return tr("{text} is a card, not a header.", text=label)
        case "kind", "traits":
            return tr("These are traits, not texts.")
        case "kind", _:
            return tr("These are texts, not traits.")
        case "column", _:
            return tr("The cards are in the column {name}.", name=label)
        case "marked", True:
            return tr("Only lines with a bullet or number are cards.")
        case _:
            return tr("Lines with no bullet or number are cards too.")


def waiting_cards(other: OtherGame) -> str:
    return tr_plural(
        "{n} card of yours is for {game}, so it stays out of this game.",
        "{n} cards of yours are for {game}, so they stay out of this game.",
        other.cards,
        game=other.game.title,
    )
