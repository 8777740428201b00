"""Checks that no signed file of macOS was changed, as its kernel does: page by page.

A signature holds a *code directory*, with the hash of each page of the file. The layout is in
Apple's `cs_blobs.h`. Who signed isn't checked: these signatures are ad hoc, and name nobody.
"""

import hashlib
import struct
from collections.abc import Iterator

from tools.packages.binaries import mach_o_slices

_CODE_DIRECTORY = 0xFADE0C02
_HASHES = {1: "sha1", 2: "sha256", 3: "sha256", 4: "sha384"}
_HEADER = struct.Struct(">III")
_INDEX_ENTRY = struct.Struct(">II")
# From hashOffset to pageSize.
_DIRECTORY = struct.Struct(">16xI8xIIBBxB")


def signature_faults(path: str, content: bytes) -> Iterator[str]:
    for binary in mach_o_slices(content):
        signature = binary.code_signature
        if signature is None:
            # Only Intel Macs run unsigned code.
            if binary.header.cpu_type.name == "ARM64":
                yield f"{path} isn't signed"
            continue
        code = content[binary.fat_offset :]
        directories = list(_code_directories(code[signature.data_offset :]))
        if not directories or not all(_holds(directory, code) for directory in directories):
            yield f"{path} has been changed since it was signed"


def _code_directories(signature: bytes) -> Iterator[bytes]:
    _, _, blobs = _HEADER.unpack_from(signature)
    for number in range(blobs):
        _, offset = _INDEX_ENTRY.unpack_from(signature, _HEADER.size + number * _INDEX_ENTRY.size)
        magic, length = struct.unpack_from(">II", signature, offset)
        if magic == _CODE_DIRECTORY:
            yield signature[offset : offset + length]


def _holds(directory: bytes, code: bytes) -> bool:
    hashes_at, pages, signed_bytes, hash_size, kind, page_bits = _DIRECTORY.unpack_from(directory)
    page_size = 1 << page_bits
    hashes = b""
    for start in range(0, signed_bytes, page_size):
        page = code[start : min(start + page_size, signed_bytes)]
        hashes += hashlib.new(_HASHES[kind], page).digest()[:hash_size]
    return hashes == directory[hashes_at : hashes_at + pages * hash_size]
