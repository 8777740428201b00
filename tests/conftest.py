import os

import pytest
from hypothesis import settings

from lanplay.i18n import language

# No test may reach this machine's own network. Tests in namespaces drop it for their children.
os.environ["LANPLAY_INTERFACE"] = "127.0.0.1"
os.environ["LANPLAY_LANG"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def english():
    """A test that changes the language doesn't change it for the next."""
    language.speak(language.load(language.ENGLISH))
