"""Why the operating system refused, in the player's language. Python gives that only in English."""

import errno
import os

from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence, tr


class _Cause(Phrasebook):
    """Each stands in brackets or after a colon, and is named like its code in `errno`."""

    EACCES = "permission denied"
    EDQUOT = "disk quota exceeded"
    EFBIG = "file too large"
    EIO = "input/output error"
    EISDIR = "is a directory"
    ENAMETOOLONG = "file name too long"
    ENOENT = "no such file or directory"
    ENOSPC = "no space left on device"
    ENOTDIR = "not a directory"
    EPERM = "operation not permitted"
    EROFS = "read-only file system"

    EADDRINUSE = "address already in use"
    EADDRNOTAVAIL = "the address is not available"
    ECONNABORTED = "the connection was aborted"
    ECONNREFUSED = "connection refused"
    ECONNRESET = "the connection was reset"
    EHOSTDOWN = "the host is down"
    EHOSTUNREACH = "no route to host"
    ENETDOWN = "the network is down"
    ENETUNREACH = "the network is unreachable"
    ETIMEDOUT = "no answer"
    WSAEACCES = "a firewall or a VPN on this laptop forbids it"


def _code_of(kind: _Cause) -> int:
    if kind is _Cause.WSAEACCES:
        # Only Windows has this one in `errno`.
        return 10013
    return int(getattr(errno, kind.name))


_BY_CODE = {_code_of(kind): kind for kind in _Cause}


def cause(error: OSError) -> str:
    """A few words with no full stop. A rare cause stays in English."""
    text = error.strerror or str(error)
    if not error.errno:
        return text.rstrip(".")
    stock = os.strerror(error.errno)
    # trio puts an address in front of the stock words. Any other words are our own, or come from
    # Windows in its user's language.
    if not text.endswith(stock):
        return text.rstrip(".")
    if kind := _BY_CODE.get(error.errno):
        return sentence(kind())
    # untranslated: all that `os.strerror` says of Winsock's codes
    if "Unknown error" in stock:
        return errno.errorcode.get(error.errno) or tr("error {code}", code=error.errno)
    return stock.lower()
