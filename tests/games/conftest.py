import pytest


@pytest.fixture(autouse=True)
def home():
    """Games touch no file, so these hundreds of tests need no folder each."""
