"""The captions that a player gives their own photos, and the photos that they leave out.

An edit belongs to the photo's pixels, and not to a card. So it holds whenever that photo is added
again, under any file name and on any evening.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from lanplay.decks.cards import Card, Photo
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.session.view import OwnPhoto
from lanplay.storage.photo_edits import PhotoEdit, StoredPhotoEdits

_UNTOUCHED = PhotoEdit()


class PhotoEdits:
    """With no folder, they last only as long as the process."""

    def __init__(
        self, folder: Path | None = None, notify: Callable[[str], None] = lambda notice: None
    ) -> None:
        # Rises with every change.
        self.serial = 0
        self._stored: StoredPhotoEdits | None = None
        if folder is not None:
            self._stored = StoredPhotoEdits(folder, notify)
        self._notify = notify
        self._keys: WeakKeyDictionary[Photo, str] = WeakKeyDictionary()
        # The player has left these out in this run, or has been told that they are.
        self._known: set[str] = set()

    def is_left_out(self, card: Card) -> bool:
        return self._edit_of(card).is_left_out

    def captioned(self, card: Card) -> Card:
        caption = self._edit_of(card).caption
        if caption is None:
            return card
        return replace(card, text=caption)

    def as_shown(self, cards: Iterable[Card]) -> tuple[OwnPhoto, ...]:
        """The photos among these, for their owner to look through."""
        return tuple(
            OwnPhoto(self.captioned(card), card.photo.file_name, self.is_left_out(card))
            for card in cards
            if card.photo
        )

    def set_caption(self, photo: Photo, caption: str) -> None:
        key = self._key(photo)
        self._put(key, replace(self._edits.get(key, _UNTOUCHED), caption=caption))

    def set_left_out(self, photo: Photo, is_left_out: bool) -> None:
        key = self._key(photo)
        self._known.add(key)
        self._put(key, replace(self._edits.get(key, _UNTOUCHED), is_left_out=is_left_out))

    def tell_of_those_left_out(self, cards: Iterable[Card]) -> None:
        """Tells the player if an earlier choice leaves out photos that they have just added."""
        left_out = {
            self._key(card.photo) for card in cards if card.photo and self.is_left_out(card)
        }
        if news := left_out - self._known:
            self._known |= news
            self._notify(
                tr_plural(
                    "{n} photo stays out of the game, as you chose before.",
                    "{n} photos stay out of the game, as you chose before.",
                    len(news),
                )
            )

    @cached_property
    def _edits(self) -> dict[str, PhotoEdit]:
        """Read only once there is a photo."""
        if self._stored is None:
            return {}
        return self._stored.read()

    def _edit_of(self, card: Card) -> PhotoEdit:
        if card.photo is None:
            return _UNTOUCHED
        return self._edits.get(self._key(card.photo), _UNTOUCHED)

    def _key(self, photo: Photo) -> str:
        if photo not in self._keys:
            self._keys[photo] = hashlib.sha256(photo.palette + photo.pixels).hexdigest()
        return self._keys[photo]

    def _put(self, key: str, edit: PhotoEdit) -> None:
        if edit == self._edits.get(key, _UNTOUCHED):
            return
        self._edits[key] = edit
        self.serial += 1
        try:
            if self._stored:
                self._stored.put(key, edit)
        except OSError as error:
            self._notify(
                tr(
                    "That holds for now, but can't be saved for later ({cause}).",
                    cause=cause(error),
                )
            )
