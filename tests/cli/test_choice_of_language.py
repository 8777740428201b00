"""Which language a launch speaks: by its flag, its variable, the preference or the system."""

import ctypes
import json
import subprocess
from types import SimpleNamespace

import pytest

from lanplay.cli import dispatch
from lanplay.i18n import language
from lanplay.storage.home import Home
from tests.i18n.small_catalogues import only_these_languages

HEADINGS = {"en": "examples:", "de": "Beispiele:", "sv": "exempel:", "es": "ejemplos:"}
NO_OPTION = "There is no option {flag}."


@pytest.fixture(autouse=True)
def three_languages_and_no_choice(tmp_path, monkeypatch):
    for name in ("LANPLAY_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    on_platform(monkeypatch, "linux")
    languages = {
        code: {"lanplay": {(None, "examples:"): HEADINGS[code], (None, NO_OPTION): "{flag}?!"}}
        for code in ("de", "sv", "es")
    }
    with only_these_languages(tmp_path / "locale", **languages):
        yield


def on_platform(monkeypatch, name):
    monkeypatch.setattr(language, "sys", SimpleNamespace(platform=name))


def language_of_the_help(capsys, *flags):
    with pytest.raises(SystemExit):
        dispatch.main([*flags, "--help"])
    lines = capsys.readouterr().out.splitlines()
    return next(code for code, heading in HEADINGS.items() if heading in lines)


def test_the_flag_outranks_the_variable_then_the_preference_then_the_system(monkeypatch, capsys):
    assert language_of_the_help(capsys) == "en"
    monkeypatch.setenv("LANG", "es_MX.UTF-8")
    assert language_of_the_help(capsys) == "es"
    Home().remember(language="sv")
    assert language_of_the_help(capsys) == "sv"
    monkeypatch.setenv("LANPLAY_LANG", "de")
    assert language_of_the_help(capsys) == "de"
    assert language_of_the_help(capsys, "--lang", "en") == "en"
    assert language_of_the_help(capsys, "--lang=ES-es") == "es"


@pytest.mark.parametrize("kept", ["tlh", 7, None, ["de"]])
def test_a_preference_that_is_no_language_leaves_it_to_the_system(kept, monkeypatch, capsys):
    monkeypatch.setenv("LANG", "sv_SE")
    Home().remember(language=kept)
    assert language_of_the_help(capsys) == "sv"


@pytest.mark.parametrize("argv", ["--lang de --nope", "history --lang de --nope"])
def test_the_flag_counts_before_or_after_a_command(argv, capsys):
    assert dispatch.main(argv.split()) == dispatch.EXIT_REFUSED
    assert "--nope?!" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [["--lang", "xx"], []])
def test_an_unknown_code_lists_those_that_exist(flags, monkeypatch, capsys):
    monkeypatch.setenv("LANPLAY_LANG", "en" if flags else "xx")
    assert dispatch.main([*flags, "history"]) == dispatch.EXIT_REFUSED
    said = capsys.readouterr().err
    assert "“xx”. It has en (English), de (Deutsch), es (Español) and sv (Svenska)." in said


def test_json_stays_english(monkeypatch, capsys):
    monkeypatch.setenv("LANG", "es_ES")
    monkeypatch.setenv("LANPLAY_LANG", "sv")
    Home().remember(language="sv")
    dispatch.main(["--lang", "de", "--json", "--nope"])
    assert json.loads(capsys.readouterr().out)["message"].startswith("There is no option --nope.")


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "sv_FI.UTF-8"}, "sv"),
        ({"LANG": "de_DE@euro"}, "de"),
        ({"LANG": "ja_JP.UTF-8"}, "en"),
        ({"LANG": "sv_SE", "LC_MESSAGES": "de_CH"}, "de"),
        ({"LC_MESSAGES": "de_CH", "LC_ALL": "es_AR"}, "es"),
        ({"LANG": "sv_SE", "LC_ALL": ""}, "sv"),
        ({"LANG": "fi_FI", "LANGUAGE": "fi:sv:en"}, "sv"),
        ({"LANG": "de_DE", "LANGUAGE": "en_GB:de"}, "en"),
        ({"LANG": "de_DE", "LC_ALL": "C", "LANGUAGE": "de"}, "en"),
        ({"LANG": "C.UTF-8", "LANGUAGE": "de"}, "en"),
    ],
)
def test_the_shells_variables(variables, code, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language.system_code() == code


@pytest.mark.parametrize(
    ("listing", "code"),
    [
        (b'(\n    "fi-FI",\n    "sv-FI",\n    "en-GB"\n)\n', "sv"),
        (b'(\n    "zh-Hans-DE",\n    en,\n    de\n)\n', "en"),
        (b'(\n    "es-419"\n)\n', "es"),
        (subprocess.TimeoutExpired("defaults", 2), "en"),
        (FileNotFoundError(), "en"),
    ],
)
def test_macos_with_no_variable_asks_the_desktop(listing, code, monkeypatch):
    def defaults(command, **options):
        if isinstance(listing, Exception):
            raise listing
        return listing

    on_platform(monkeypatch, "darwin")
    monkeypatch.setattr(subprocess, "check_output", defaults)
    assert language.system_code() == code
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    assert language.system_code() == "de"


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [("LANG", "C.UTF-8", "sv"), ("LC_ALL", "C.utf8", "sv"), ("LC_ALL", "C", "en")],
)
def test_a_mac_whose_shell_names_only_an_encoding_asks_too(variable, value, code, monkeypatch):
    on_platform(monkeypatch, "darwin")
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: b'(\n    "sv-SE"\n)\n')
    monkeypatch.setenv(variable, value)
    assert language.system_code() == code


@pytest.mark.parametrize(
    ("language_id", "code"),
    [
        (0x0807, "de"),
        (0x041D, "sv"),
        (0x0C0A, "es"),
        (0x580A, "es"),
        (0x0411, "en"),
        (0x1400, "en"),
    ],
)
def test_windows_asks_for_its_display_language(language_id, code, monkeypatch):
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: language_id)
    on_platform(monkeypatch, "win32")
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    assert language.system_code() == code
