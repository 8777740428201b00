"""Mutual TLS 1.3 for one identity key."""

import base64
import ssl
from pathlib import Path

from nacl.signing import SigningKey

from lanplay.net.certificate import certificate_for
from lanplay.net.limits import MAX_PEERS
from lanplay.scratch import scratch_folder

# RFC 8410, section 7: an Ed25519 private key is these bytes and then its seed.
_PKCS8_ED25519_HEAD = bytes.fromhex("302e020100300506032b657004220420")


class Credentials:
    """Our certificate, and the two TLS contexts that all peers share.

    A context trusts every peer that we have met, so each connection checks its own pin.
    """

    def __init__(self, seed: bytes) -> None:
        self._identity = SigningKey(seed)
        self.key = bytes(self._identity.verify_key)
        self.certificate = certificate_for(self._identity)
        self._contexts: dict[bool, ssl.SSLContext] = {}
        self._trusted: set[tuple[bool, bytes]] = set()

    def load(self) -> None:
        """Start afresh, trusting nobody. Raises OSError if the key can't be handed to OpenSSL."""
        key = base64.b64encode(_PKCS8_ED25519_HEAD + bytes(self._identity)).decode()
        pem = ssl.DER_cert_to_PEM_cert(self.certificate)
        # untranslated: for OpenSSL
        pem += f"-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----\n"
        # The ssl module reads keys only from a path. Only its owner can enter this folder.
        with scratch_folder() as folder:
            path = folder / "tls.pem"
            path.write_text(pem, encoding="ascii")
            self._contexts = {side: _context(side, path) for side in (False, True)}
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


def _context(server_side: bool, path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server_side else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    # From OpenSSL 3.5, the usual offer fills a whole packet. A network that loses those would
    # then stop the link itself, and we could never tell the player why.
    context.set_ecdh_curve("prime256v1")
    context.check_hostname = False
    context.verify_mode = ssl.CERT_REQUIRED
    if server_side:
        context.num_tickets = 0
    context.load_cert_chain(path)
    return context
