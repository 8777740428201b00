"""Every use of SHA-256, Ed25519 and the teammates' box, each behind its own label."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from itertools import count

from nacl import bindings
from nacl.exceptions import CryptoError

from lanplay_protocol import VERSION

SIGNATURE_BYTES = 64
SECRET_BYTES = 32
_NONCE_BYTES = 24

# Gives that many fresh secret bytes. The caller supplies it, so a simulation can be replayed.
Entropy = Callable[[int], bytes]


@cache
def label(purpose: str) -> bytes:
    return f"lanplay/{VERSION}/{purpose}\n".encode()


def digest(purpose: str, *parts: bytes) -> bytes:
    return sha256(label(purpose) + b"".join(parts)).digest()


def commitment(game: bytes, deal: bytes, key: bytes, opening: bytes) -> bytes:
    """An opening is the secret bytes, then the pick."""
    return digest("commit", game, deal, key, opening)


def uniform(purpose: str, seed: bytes, below: int) -> int:
    """A number under `below`. Values from the uneven top of the range are thrown away."""
    even_part = 2**256 - 2**256 % below
    values = (int.from_bytes(digest(purpose, seed, n.to_bytes(4))) for n in count())
    return next(value for value in values if value < even_part) % below


def is_signed(key: bytes, purpose: str, body: bytes, signature: bytes) -> bool:
    try:
        bindings.crypto_sign_open(signature + label(purpose) + body, key)
    except CryptoError:
        return False
    return True


class Identity:
    def __init__(self, seed: bytes) -> None:
        self.key, self._private = bindings.crypto_sign_seed_keypair(seed)

    def sign(self, purpose: str, body: bytes) -> bytes:
        return bindings.crypto_sign(label(purpose) + body, self._private)[:SIGNATURE_BYTES]

    def whisper(self, to: bytes, text: bytes, entropy: Entropy) -> bytes | None:
        nonce = entropy(_NONCE_BYTES)
        try:
            return nonce + bindings.crypto_box(text, nonce, *self._box_keys(to))
        except CryptoError:
            return None

    def overhear(self, sender: bytes, box: bytes) -> bytes | None:
        """What `sender` whispered, if it was to us."""
        nonce, sealed = box[:_NONCE_BYTES], box[_NONCE_BYTES:]
        try:
            return bindings.crypto_box_open(sealed, nonce, *self._box_keys(sender))
        except CryptoError:
            return None

    def _box_keys(self, other: bytes) -> tuple[bytes, bytes]:
        return (
            bindings.crypto_sign_ed25519_pk_to_curve25519(other),
            bindings.crypto_sign_ed25519_sk_to_curve25519(self._private),
        )
