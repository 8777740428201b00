"""Text fills the cells that it was given, also where wcwidth and prompt_toolkit disagree on it."""

import pytest
from prompt_toolkit.utils import get_cwidth

from lanplay.ui.screen.cells import Span, clip, end_of, fit, padded, text_of, wrap

TEXTS = {
    "wide": "山田太郎左衛門三郎",
    "wider for wcwidth": "किताब" * 5,
    "wider for prompt_toolkit": "a\u200d中" * 9,
    "an escape sequence": "\x1b[31mred and long enough\x1b[0m",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize("cells", [0, 1, 2, 7, 40])
def test_it_stays_within_its_cells(text, cells):
    assert get_cwidth(clip(text, cells)) <= cells
    assert get_cwidth(end_of(text, cells)) <= cells
    assert get_cwidth(padded(text, cells)) == cells
    for row in [[Span(text)], *wrap(text, cells)]:
        drawn = text_of(fit(row, cells))
        assert get_cwidth(drawn) == cells
        assert "\x1b" not in drawn


def test_a_flag_is_not_broken_at_its_hyphen():
    assert list(map(text_of, wrap("start with --no-motion", 18))) == ["start with", "--no-motion"]
