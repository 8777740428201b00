import contextlib
import os
import stat

import pytest


@pytest.fixture
def full_disk():
    """In its `with` block, the system refuses to let any file grow beyond that size."""
    resource = pytest.importorskip("resource")

    @contextlib.contextmanager
    def limited(most_bytes):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@pytest.fixture
def modes():
    """Gives the modes of all that a folder holds. Meanwhile, the umask hides nothing."""
    if os.name != "posix":
        pytest.skip("modes are for POSIX")
    before = os.umask(0)
    yield lambda top: {(p.is_dir(), stat.S_IMODE(p.stat().st_mode)) for p in top.rglob("*")}
    os.umask(before)
