"""Mutual TLS 1.3 for one identity key, which never reaches a file in the clear."""

import base64
import contextlib
import hashlib
import os
import ssl
import sys
from collections.abc import Iterator

from nacl.bindings import crypto_aead_chacha20poly1305_ietf_encrypt
from nacl.signing import SigningKey

from lanplay.net.certificate import certificate_for
from lanplay.net.limits import MAX_PEERS

_PKCS8_ED25519_HEAD = bytes.fromhex("302e020100300506032b657004220420")


class Credentials:
    """Loading a key is slow, so peers share two contexts; each channel checks its own pin."""

    def __init__(self, seed: bytes) -> None:
        self._identity = SigningKey(seed)
        self.key = bytes(self._identity.verify_key)
        self.certificate = certificate_for(self._identity)
        self._contexts: dict[bool, ssl.SSLContext] = {}
        self._trusted: set[tuple[bool, bytes]] = set()

    def load(self) -> None:
        """Start afresh, trusting nobody. Raises OSError if the key can't be handed to OpenSSL."""
        password = os.urandom(32).hex().encode()
        pem = ssl.DER_cert_to_PEM_cert(self.certificate).encode()
        pem += encrypted_key_pem(bytes(self._identity), password)
        with _short_lived_file(pem) as path:
            self._contexts = {side: _context(side, path, password) for side in (False, True)}
        self._trusted.clear()

    def context_trusting(self, certificate: bytes, *, server_side: bool) -> ssl.SSLContext:
        # A context can't forget a certificate, and strangers can make any number of them.
        if not self._contexts or len(self._trusted) >= MAX_PEERS:
            self.load()
        context = self._contexts[server_side]
        if (server_side, certificate) not in self._trusted:
            context.load_verify_locations(cadata=certificate)
            self._trusted.add((server_side, certificate))
        return context


def _context(server_side: bool, path: str, password: bytes) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server_side else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_REQUIRED
    if server_side:
        context.num_tickets = 0
    context.load_cert_chain(path, password=password)
    return context


def encrypted_key_pem(seed: bytes, password: bytes) -> bytes:
    """OpenSSL's traditional encrypted PEM, with the one cipher that it shares with PyNaCl.

    The format derives its key with MD5, which is harmless for a password of 256 random bits.
    """
    nonce = os.urandom(12)
    # The AEAD is plain ChaCha20 from block 1 on, followed by a tag that PEM has no place for.
    iv = (1).to_bytes(4, "little") + nonce
    first = hashlib.md5(password + iv[:8], usedforsecurity=False).digest()
    second = hashlib.md5(first + password + iv[:8], usedforsecurity=False).digest()
    plain = _PKCS8_ED25519_HEAD + seed
    sealed = crypto_aead_chacha20poly1305_ietf_encrypt(plain, None, nonce, first + second)
    return (
        "-----BEGIN PRIVATE KEY-----\n"
        "Proc-Type: 4,ENCRYPTED\n"
        f"DEK-Info: ChaCha20,{iv.hex().upper()}\n\n"
        f"{base64.b64encode(sealed[: len(plain)]).decode()}\n"
        "-----END PRIVATE KEY-----\n"
    ).encode()


@contextlib.contextmanager
def _short_lived_file(content: bytes) -> Iterator[str]:
    """The ssl module reads keys only from a path."""
    with contextlib.ExitStack() as cleanup:
        yield _memory_file(content, cleanup) or _temporary_file(content, cleanup)


def _memory_file(content: bytes, cleanup: contextlib.ExitStack) -> str | None:
    """Needs no writable folder and no room on the disk."""
    if sys.platform == "linux":
        # Some builds of Python lack memfd_create, and some sandboxes lack /proc.
        with contextlib.suppress(AttributeError, OSError):
            descriptor = os.memfd_create("lanplay")
            cleanup.callback(os.close, descriptor)
            os.write(descriptor, content)
            path = f"/proc/self/fd/{descriptor}"
            os.stat(path)
            return path
    return None


def _temporary_file(content: bytes, cleanup: contextlib.ExitStack) -> str:
    import tempfile

    # On Windows, a virus scanner that still has the file open makes its removal fail.
    folder = tempfile.TemporaryDirectory(prefix="lanplay-", ignore_cleanup_errors=True)
    path = os.path.join(cleanup.enter_context(folder), "tls.pem")
    with open(path, "wb") as file:
        file.write(content)
    return path
