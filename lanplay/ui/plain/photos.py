"""Plain mode's way through the player's own photos: a numbered list, and commands by number."""

from collections.abc import Iterator, Sequence

from lanplay.i18n.sentences import tr
from lanplay.session.commands import CaptionPhoto, LeaveOutPhoto
from lanplay.session.view import OwnPhoto
from lanplay.ui.key_codes import in_ordinary_forms
from lanplay.ui.plain.replies import Reply
from lanplay.ui.plain.words import typed
from lanplay.ui.wording.photos import caption_in_words, left_out_in_words

PHOTO_COMMANDS = ("photos", "caption", "omit", "include")


def about_photos(word: str, rest: str, photos: Sequence[OwnPhoto]) -> Iterator[Reply]:
    """`word` is one of `PHOTO_COMMANDS`."""
    numbers = {str(number): number for number in range(1, len(photos) + 1)}
    first, _, caption = rest.partition(" ")
    number = numbers.get(in_ordinary_forms(first))
    if not photos:
        yield tr("You have added no photos.")
    elif word == "photos":
        for place, photo in enumerate(photos, start=1):
            yield _line(place, photo)
        yield photos_help()
    elif word == "caption" and number:
        yield CaptionPhoto(number, caption)
    elif number and not caption:
        yield LeaveOutPhoto(number, is_left_out=word == "omit")
    elif first.isdecimal() and not number:
        yield tr("None of your photos has that number. Look at their list again.")
    else:
        yield photos_help()


def photos_help() -> str:
    words = {command: typed(command) for command in PHOTO_COMMANDS}
    # Translators: words in capitals stand for what the player types. Translate them too.
    return tr(
        "Your photos: {photos} (lists them), {caption} NUMBER TEXT, {omit} NUMBER, "
        "{include} NUMBER.",
        **words,
    )


def news_of_photos(before: Sequence[OwnPhoto], after: Sequence[OwnPhoto]) -> Iterator[str]:
    """The help if photos have been added, and otherwise a line for each that has changed."""
    if len(after) > len(before):
        yield photos_help()
        return
    for number, (old, new) in enumerate(zip(before, after, strict=False), start=1):
        is_the_same_photo = old.card.photo == new.card.photo
        if is_the_same_photo and old != new:
            yield _line(number, new)


def _line(number: int, photo: OwnPhoto) -> str:
    line = f"{number}. {photo.file_name}: {caption_in_words(photo)}"
    if photo.is_left_out:
        line += " " + left_out_in_words()
    return line
