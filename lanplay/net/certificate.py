"""The self-signed X.509 certificate for an identity key. Pure.

It has one fixed form, so a peer's certificate is checked by building it again, with no parser.
"""

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from lanplay.net.errors import BadFrame

KEY_BYTES = 32
_SIGNATURE_BYTES = 64

_ED25519 = bytes.fromhex("300506032b6570")
_VERSION_3_SERIAL_1 = bytes.fromhex("a003020102020101")
_COMMON_NAME = bytes.fromhex("304b314930470603550403 0c40")
# From 1970 to 9999, since the clock of an offline laptop can be years out.
_VALIDITY = b"\x30\x20\x17\x0d700101000000Z\x18\x0f99991231235959Z"
_KEY_HEAD = b"\x30\x2a" + _ED25519 + b"\x03\x21\x00"
_SIGNED_HEAD = bytes.fromhex("3081f7")
_CERTIFICATE_HEAD = bytes.fromhex("30820144")
_SIGNATURE_HEAD = _ED25519 + b"\x03\x41\x00"


def certificate_for(identity: SigningKey) -> bytes:
    signed = _signed_part(bytes(identity.verify_key))
    return _CERTIFICATE_HEAD + signed + _SIGNATURE_HEAD + identity.sign(signed).signature


def key_in(certificate: bytes) -> bytes:
    """The key that a certificate names. Only TLS shows that its sender holds that key."""
    signature = certificate[-_SIGNATURE_BYTES:]
    key = certificate[: -_SIGNATURE_BYTES - len(_SIGNATURE_HEAD)][-KEY_BYTES:]
    signed = _signed_part(key)
    if len(key) != KEY_BYTES or certificate != (
        _CERTIFICATE_HEAD + signed + _SIGNATURE_HEAD + signature
    ):
        raise BadFrame("a certificate of another form")
    # OpenSSL finds a trusted certificate by name: a forged twin would shut the real one out.
    try:
        VerifyKey(key).verify(signed, signature)
    except BadSignatureError:
        raise BadFrame("a certificate with a bad signature") from None
    return key


def _signed_part(key: bytes) -> bytes:
    name = _COMMON_NAME + key.hex().encode()
    fields = (_VERSION_3_SERIAL_1, _ED25519, name, _VALIDITY, name, _KEY_HEAD, key)
    return _SIGNED_HEAD + b"".join(fields)
