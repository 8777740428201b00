"""Players aren't told the protocol's words. Only the report of `lanplay audit` uses them."""

import re

import pytest

from lanplay.i18n.language import MESSAGES_DOMAIN, codes
from tools.catalogues import files

AUDIT_REPORT = "ui/wording/audit.py"
# Fork, regroup, epoch and majority of seats, as each language has put them.
JARGON = {
    "en": r"\bfork|regroup|epoch|majority of (the )?(seats|table)",
    "de": r"abspalt|abgespalt|neuaufstell|neu aufgestellt|umgrupp|epoche|mehrheit der (plä|sitz)",
    "es": r"escisi|escind|bifurca|reagrup|época|mayoría de (los )?asientos",
    "fr": r"scission|scind|reformé|regroup|époque|majorité des (places|sièges)",
    "sv": r"utbrytning|omgrupp|epok|majoritet av (platser|bordet)",
}


def sentences_with_jargon(code):
    """Each with where it is said. Every catalogue holds the English too."""
    jargon = re.compile(f"{JARGON['en']}|{JARGON.get(code, JARGON['en'])}", re.IGNORECASE)
    for entry in files.read("de" if code == "en" else code, MESSAGES_DOMAIN):
        forms = entry.id if code == "en" else entry.string
        for text in [forms] if isinstance(forms, str) else forms:
            if jargon.search(re.sub(r"\{\w+\}", "", text)):
                yield from ((place, text) for place, _ in entry.locations)


@pytest.mark.parametrize("code", codes())
def test_no_screen_and_no_plain_line_uses_the_protocols_words(code):
    found = list(sentences_with_jargon(code))
    assert [text for place, text in found if place != AUDIT_REPORT] == []
    # The report does use them, which shows that they can be found.
    assert found or code not in JARGON
