import pytest

from tools.safeguards import SAFEGUARDS, copy_without, fails_its_test


@pytest.mark.slow
@pytest.mark.parametrize("safeguard", SAFEGUARDS, ids=lambda safeguard: safeguard.name)
def test_the_suite_fails_without(safeguard, tmp_path):
    copy_without(safeguard, tmp_path)
    assert fails_its_test(safeguard, tmp_path)
