import pytest

from lanplay.decks.cards import Card
from lanplay.decks.readers.typed import typed_card
from lanplay.errors import LanplayError


def test_a_typed_card_is_tidied_but_keeps_what_a_list_would_lose():
    assert typed_card(" - Cafe\u0301\n\x1b[31mtime ") == Card("own-1", "text", "- Café time")


def test_a_typed_trait():
    card = typed_card("Kind", "Helps.", "ORANGE", card_id="ada-1")
    assert card == Card("ada-1", "trait", "Kind", "Helps.", "orange")
    assert typed_card("Kind", "Helps.").colour == "grey"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ([" \u200b"], "^The card is empty"),
        (["x" * 301], '^"x+..." has over 300 characters. Shorten it'),
        (["Kind", ""], "^A trait needs a name and a definition"),
        (["Kind", "Helps.", "pink"], '^"pink" is not a trait colour'),
    ],
)
def test_a_bad_card_gets_a_files_message_without_the_row(typed, message):
    with pytest.raises(LanplayError, match=message):
        typed_card(*typed)
