import logging
import os

import pytest

from lanplay.storage import debug_log as log
from lanplay.storage.debug_log import MAX_ENTRY_CHARS, log_path

LIMIT_BYTES = 2000


@pytest.fixture
def logger(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_LOG_BYTES", LIMIT_BYTES)
    logger = logging.Logger("lanplay.test")
    logger.addHandler(log._PrivateLog(log_path(tmp_path)))
    return logger


def sizes(folder):
    return {path.name: path.stat().st_size for path in folder.iterdir()}


def test_it_keeps_two_files_of_limited_size(logger, tmp_path):
    for number in range(200):
        logger.warning("line %d", number)
    assert sizes(tmp_path).keys() == {"lanplay.log", "lanplay.old.log"}
    assert max(sizes(tmp_path).values()) < LIMIT_BYTES + 100
    lines = log_path(tmp_path).read_text(encoding="utf-8").splitlines()
    assert (lines[0], lines[-1][-8:]) == ("lanplay log 1", "line 199")


def test_it_stops_growing_while_it_cannot_be_renamed(logger, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "replace", refuse)
    for number in range(200):
        logger.warning("line %d", number)
    assert sum(sizes(tmp_path).values()) < LIMIT_BYTES + 100


def test_one_entry_is_limited_too(logger, tmp_path):
    logger.warning("x" * 1_000_000)
    assert sum(sizes(tmp_path).values()) < MAX_ENTRY_CHARS + 100


def test_a_name_cannot_forge_a_line_or_steer_a_terminal(logger, tmp_path):
    logger.warning("hello %s", "Bo\x1b[2J\r\u202e\u2028\x85\ud800\n2030-01-01 forged")
    _, own, forged = log_path(tmp_path).read_text(encoding="utf-8").splitlines()
    assert own.isprintable()
    assert forged == "    2030-01-01 forged"


def test_logging_never_stops_the_game(logger, tmp_path, full_disk):
    logger.warning("%d", "no number")
    assert "doesn't fit" in log_path(tmp_path).read_text(encoding="utf-8")
    with full_disk(1):
        logger.warning("lost")
