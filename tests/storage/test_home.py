"""The data folder: its modes, key, settings and lock, and what happens when it is unusable."""

import logging
import os
import subprocess
import sys
import tempfile

import pytest

from lanplay import scratch
from lanplay.errors import LanplayError
from lanplay.storage import files
from lanplay.storage.archive import Archive
from lanplay.storage.debug_log import _PrivateLog, log_path
from lanplay.storage.home import Home, data_folder
from lanplay.storage.journal import FileJournals

SEED = bytes(range(224, 256))
KEY_TEXT = f"lanplay key 1\n{SEED.hex()}\n"


def test_only_the_owner_can_read_anything(modes, tmp_path, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", str(tmp_path / "new" / "deep" / "home"))
    home = Home()
    with home.locked():
        journals = FileJournals(home.path, home.seed())
        journals.append(b"game", [b"record"])
        journals.close()
        home.remember(name="Ada")
        Archive(home.path).save(b"game", b"transcript", {})
        _PrivateLog(log_path(home.path)).emit(logging.makeLogRecord({}))
        assert sum(path.is_file() for path in tmp_path.rglob("*")) >= 8
        assert modes(tmp_path) == {(True, 0o700), (False, 0o600)}


def test_the_key_and_the_name_last():
    first = Home()
    seed = first.seed()
    first.remember(name="Zoë")
    assert (Home().seed(), Home().settings()["name"], first.notices) == (seed, "Zoë", [])
    assert first.new_seed() == Home().seed() != seed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_that_an_editor_saved_again(home, encoding):
    opened = Home()
    retyped = f"\r\nlanplay key 1 \r\n{SEED.hex().upper()}"
    (home / "key").write_bytes(retyped.encode(encoding))
    (home / "settings.json").write_bytes('{\r\n "name": "Zoë"\r\n}'.encode(encoding))
    assert (opened.seed(), opened.settings(), opened.notices) == (SEED, {"name": "Zoë"}, [])


@pytest.mark.parametrize(
    "text",
    [
        "",
        KEY_TEXT[:-2],
        KEY_TEXT * 2,
        "\xff",
        *(KEY_TEXT.replace("1", n, 1) for n in ("2", "9" * 5000)),
    ],
    ids=range(6),
)
def test_a_damaged_key_is_set_aside_and_replaced(home, text):
    opened = Home()
    (home / "key").write_bytes(text.encode("latin-1"))
    assert opened.seed() == Home().seed() != SEED
    assert (home / "key.unreadable").read_bytes() == text.encode("latin-1")
    assert "new one" in opened.notices[0]


def test_a_key_that_cannot_be_read_is_left_alone(home):
    (home / "key").mkdir(parents=True)
    with pytest.raises(LanplayError, match="Move it away"):
        Home().seed()


def test_every_key_that_is_given_up_is_set_aside(home):
    opened = Home()
    seeds = [opened.seed(), opened.new_seed(), opened.new_seed()]
    files = ("key.old", "key.old-2", "key")
    assert [(home / name).read_text().split()[-1] for name in files] == [s.hex() for s in seeds]


def test_a_full_disk_keeps_the_old_files_and_says_so(home, full_disk):
    opened = Home()
    opened.remember(name="Ada")
    with full_disk(4):
        opened.remember(name="Bo")
        opened.remember(name="Cy")
        assert len(opened.notices) == 1
        assert len(opened.seed()) == 32
    assert opened.settings()["name"] == "Ada"
    assert [path.name for path in home.iterdir() if path.suffix != ".lock"] == ["settings.json"]
    assert "Free some space" in opened.notices[0]


def test_a_read_only_folder_gives_the_name_but_never_the_key(home, tmp_path):
    """Without its journals, the key could sign twice."""
    opened = Home()
    opened.remember(name="Ada")
    usual = opened.seed()
    home.chmod(0o500)
    code = "h = Home(); print(h.seed().hex(), h.settings()['name'], h.notices)"
    command = [sys.executable, "-c", f"from lanplay.storage.home import Home; {code}"]
    if os.access(home, os.W_OK):
        # Root may write anywhere, but not from a user namespace that doesn't map it.
        if sys.platform != "linux" or subprocess.call(["sh", "-c", "unshare --user true"]):
            pytest.skip("can't make a folder read-only for this user")
        command = ["unshare", "--user", *command]
    output = subprocess.check_output(command, text=True, env=os.environ | {"TMPDIR": str(tmp_path)})
    seed, name, notices = output.split(maxsplit=2)
    assert (seed != usual.hex(), name) == (True, "Ada")
    assert "permission denied" in notices
    assert "LANPLAY_HOME" in notices


def test_nowhere_to_write_is_one_clear_error(home, monkeypatch):
    home.write_text("a file, not a folder")
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    with pytest.raises(LanplayError, match="Set LANPLAY_HOME"):
        Home()


def test_a_tilde_that_names_nobody(monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", "~nobody-has-this-name/data")
    assert data_folder().is_absolute()


def test_the_lock_refuses_a_second_process_and_dies_with_the_first():
    code = "from lanplay.storage.home import Home\nwith Home().locked(): input('locked\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as first:
        try:
            assert first.stdout.readline().strip() == b"locked"
            with pytest.raises(LanplayError, match="already running"), Home().locked():
                pass
        finally:
            first.kill()
    with Home().locked():
        pass


def test_replacing_waits_for_a_file_that_windows_holds_open(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def busy(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", busy)
    monkeypatch.setattr(scratch, "_PAUSES_S", (0, 0))
    files.write_whole(tmp_path / "file", b"new")
    refusals += [PermissionError()] * 3
    with pytest.raises(PermissionError):
        files.write_whole(tmp_path / "file", b"newer")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
