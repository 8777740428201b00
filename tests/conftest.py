import os

import pytest
from hypothesis import settings

# No test may reach this machine's own network. Tests in namespaces drop it for their children.
os.environ["LANPLAY_INTERFACE"] = "127.0.0.1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
