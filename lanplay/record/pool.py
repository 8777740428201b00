"""Which cards can be drawn: the game's own choice, what the table leaves out, and what it adds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from lanplay.decks.builtin import NOT_FOR_CHILDREN
from lanplay.decks.cards import Card, Deck
from lanplay.games.base import Game, Settings
from lanplay.text import likeness
from lanplay_protocol.mix import Share

_KINDS = {"pictures": "picture", "texts": "text"}


@dataclass(frozen=True)
class Mixed:
    """The table's deck, followed by each player's added cards."""

    deck: Deck
    shares: tuple[Share, ...]


def chosen_cards(game: Game, settings: Settings, deck: Deck) -> list[int]:
    """Of the table's deck, without any added cards."""
    banned = set(map(likeness, str(settings.get("ban", "")).splitlines()))
    cards = ((number, deck.cards[number]) for number in game.pool(settings, deck))
    return [
        number
        for number, card in cards
        if is_wanted(card, settings) and not (banned and likeness(card.text) in banned)
    ]


def is_wanted(card: Card, settings: Settings) -> bool:
    """These choices also hold for added cards. Colours and names don't: those are all meant."""
    is_right_kind = card.kind == _KINDS.get(str(settings.get("kinds")), card.kind)
    return is_right_kind and not ("family" in settings and card.id in NOT_FOR_CHILDREN)


def mixed(deck: Deck, additions: Mapping[bytes, Iterable[Card]]) -> Mixed:
    """In the order given. A card that is already there isn't added again."""
    cards, shares = list(deck.cards), []
    ids, faces = {card.id for card in cards}, set(map(face_of, cards))
    spare_ids = (name for n in count(1) if (name := f"added-{n}") not in ids)
    for key, added in additions.items():
        before = len(cards)
        for card in added:
            if face_of(card) not in faces:
                cards.append(replace(card, id=next(spare_ids)) if card.id in ids else card)
                ids.add(cards[-1].id)
                faces.add(face_of(card))
        if len(cards) > before:
            shares.append(Share(key, len(cards) - before))
    return Mixed(replace(deck, cards=tuple(cards)), tuple(shares))


def without_added(deck: Deck, shares: Sequence[Share]) -> Deck:
    """The table's deck, which `mixed` began with."""
    kept = len(deck.cards) - sum(share.cards for share in shares)
    return replace(deck, cards=deck.cards[: max(kept, 0)]) if shares else deck


def face_of(card: Card) -> object:
    """Equal for cards that would look the same. A trait with another definition is a new card."""
    definition = likeness(card.detail) if card.kind == "trait" else ""
    return card.kind, card.photo or likeness(card.text), definition
