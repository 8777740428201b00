"""The operating system's causes reach the player in their language."""

import errno
import os

import pytest

from lanplay.i18n.system_errors import cause
from lanplay.storage.home import Home
from tests.i18n.pseudo import PSEUDO, speaking, untranslated


def failure(code):
    return OSError(code, os.strerror(code))


@pytest.mark.parametrize("name", ["ENOSPC", "EACCES", "ENOENT", "EROFS", "ECONNREFUSED"])
def test_a_common_cause_is_translated(name):
    error = failure(getattr(errno, name))
    assert untranslated(cause(error))
    with speaking(PSEUDO):
        assert not untranslated(cause(error))


def test_a_rare_cause_keeps_the_systems_words():
    with speaking(PSEUDO):
        assert cause(failure(errno.EMFILE)) == "too many open files"


def test_words_that_windows_has_translated_keep_their_capitals():
    assert cause(OSError(errno.EACCES, "Zugriff verweigert.")) == "Zugriff verweigert"


def test_a_lasting_problem_follows_a_change_of_language(monkeypatch):
    def refuse(path, data):
        raise failure(errno.ENOSPC)

    monkeypatch.setattr("lanplay.storage.home.write_whole", refuse)
    home = Home()
    home.new_seed()
    assert "no space left on device" in home.problem
    with speaking(PSEUDO):
        assert not untranslated(home.problem)
