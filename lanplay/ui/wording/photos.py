"""What the faces say about one of the player's own photos."""

from lanplay.i18n.sentences import tr
from lanplay.session.view import OwnPhoto


def caption_in_words(photo: OwnPhoto) -> str:
    if photo.card.text:
        return tr("The caption is “{caption}”.", caption=photo.card.text)
    return tr("No caption.")


def left_out_in_words() -> str:
    # Translators: about a photo.
    return tr("Left out of the game.")
