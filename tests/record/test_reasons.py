"""A reason for a failed audit is translated by its code or its fact, and never by its English."""

import pytest

from lanplay.record.reasons import Reason, UnsoundGame, describe_error
from lanplay_protocol.errors import ErrorCode, ProtocolError
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tests.record.vectors import ROOT


@pytest.mark.parametrize("code", ErrorCode)
def test_each_code_has_its_sentence(code):
    error = ProtocolError(code)
    assert error.code is code
    assert describe_error(error) == str(error)
    with speaking(PSEUDO):
        assert not untranslated(describe_error(error))


def test_our_own_reason_is_english_only_for_the_log():
    with speaking(PSEUDO):
        error = UnsoundGame(Reason.UNSIGNED)
        assert str(error) == "nobody signed it"
        assert not untranslated(describe_error(error))


def test_an_error_with_no_code_stays_english_whatever_it_says():
    english = ErrorCode.CUT_SHORT.value
    with speaking(PSEUDO):
        assert describe_error(ProtocolError(english)) == english


def test_each_reason_is_one_that_is_given():
    paths = [*ROOT.glob("protocol/lanplay_protocol/*.py"), *ROOT.glob("lanplay/record/*.py")]
    source = "".join(path.read_text("utf-8") for path in paths)
    for reason in Reason:
        assert f"ErrorCode.{reason.name}" in source or f"Reason.{reason.name}" in source
