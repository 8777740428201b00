"""Every use of SHA-256, Ed25519 and the teammates' box, each behind its own label.

A *label* names the purpose, such as "commit" or "message", and goes in front of what is hashed or
signed. Bytes that were signed for one purpose therefore can't pass for another.
"""

from collections.abc import Callable
from hashlib import sha256
from itertools import count

from nacl.exceptions import CryptoError
from nacl.public import Box
from nacl.signing import SigningKey, VerifyKey

from lanplay_protocol import LABEL_VERSION

SIGNATURE_BYTES = 64
SECRET_BYTES = 32

# Gives that many fresh secret bytes. The caller supplies it, so a simulation can be replayed.
Entropy = Callable[[int], bytes]


def label(purpose: str) -> bytes:
    return f"lanplay/{LABEL_VERSION}/{purpose}\n".encode()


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
        VerifyKey(key).verify(label(purpose) + body, signature)
    except CryptoError:
        return False
    return True


class Identity:
    """One installation's key. It signs, and seals words that only one other key can read."""

    def __init__(self, seed: bytes) -> None:
        self._private = SigningKey(seed)
        self.key = bytes(self._private.verify_key)

    def sign(self, purpose: str, body: bytes) -> bytes:
        return self._private.sign(label(purpose) + body).signature

    def whisper(self, to: bytes, text: bytes, entropy: Entropy) -> bytes | None:
        """A nonce, then the box. None if `to` is no valid key."""
        try:
            return bytes(self._box(to).encrypt(text, entropy(Box.NONCE_SIZE)))
        except CryptoError:
            return None

    def overhear(self, sender: bytes, box: bytes) -> bytes | None:
        """What `sender` whispered, if it was to us."""
        try:
            return self._box(sender).decrypt(box)
        except CryptoError:
            return None

    def _box(self, other: bytes) -> Box:
        theirs = VerifyKey(other).to_curve25519_public_key()
        return Box(self._private.to_curve25519_private_key(), theirs)
