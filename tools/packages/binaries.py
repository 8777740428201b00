"""Finds each library that a package's programs load, where the system's loader would look.

Most of the packages can't be run on this machine. So LIEF reads each binary instead, for its
processor, the oldest system that it needs, and its libraries. Each of those must be in the
package, or be one that every such system has.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import lief

from lanplay.storage.packages import System

# What the docs promise.
_OLDEST_MACOS = (11, 0)
_OLDEST_GLIBC = (2, 28)
# Apple's own; those that manylinux lets a wheel count on; and those of Windows 10.
_OF_THE_SYSTEM = {
    "macos": re.compile(r"/usr/lib/.*|/System/Library/Frameworks/.*"),
    "linux": re.compile(
        r"(ld-linux-[\w-]+|lib(c|m|mvec|dl|rt|util|pthread|gcc_s|stdc\+\+|z))\.so\.\d"
    ),
    "windows": re.compile(
        r"(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|crypt32|gdi32|iphlpapi|kernel32"
        r"|msvcrt|ntdll|ole32|oleaut32|propsys|psapi|rpcrt4|user32|version|winmm|ws2_32)\.dll"
    ),
}
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_MAGIC = {"macos": _MACH_O, "linux": (b"\x7fELF",), "windows": (b"MZ\x90\x00",)}
_PROCESSORS = {"x86_64": ("X86_64", "AMD64"), "arm64": ("ARM64", "AARCH64")}


@dataclass(frozen=True)
class _Binary:
    """What a program or a library says of itself, for one processor."""

    processor: str
    # Each library that it loads, and the paths in the package at which that would be found.
    loads: dict[str, list[str]]
    is_too_new: bool = False


def binaries_in(system: System, files: Mapping[str, bytes]) -> dict[str, bytes]:
    magic = _MAGIC[system.family]
    return {path: content for path, content in files.items() if content.startswith(magic)}


def loading_faults(system: System, files: Mapping[str, bytes]) -> Iterator[str]:
    read = {"macos": _read_mach_o, "linux": _read_elf, "windows": _read_pe}[system.family]
    present = set(files)
    # Only Windows is sure to ignore case.
    if system.family == "windows":
        present = {path.lower() for path in files}
    for path, content in binaries_in(system, files).items():
        folder = posixpath.dirname(path)
        wanted = _PROCESSORS[system.processor]
        ours = [binary for binary in read(content, folder) if binary.processor in wanted]
        if not ours:
            yield f"{path} is for another processor"
        for binary in ours:
            if binary.is_too_new:
                yield f"{path} needs a newer system than the docs say"
            for library, places in binary.loads.items():
                is_inside = any(posixpath.normpath(place) in present for place in places)
                if not is_inside and not _OF_THE_SYSTEM[system.family].fullmatch(library):
                    yield f"{path} loads {library}, which is neither inside nor the system's"


def mach_o_slices(content: bytes) -> Iterator[lief.MachO.Binary]:
    """One for each processor. Each is valid only until the last has been given."""
    # LIEF frees the slices with the whole, so that needs a name.
    whole = lief.MachO.parse(content, config=lief.MachO.ParserConfig.quick)
    if whole is not None:
        yield from whole


def _read_mach_o(content: bytes, folder: str) -> Iterator[_Binary]:
    for binary in mach_o_slices(content):
        searched = [command.path for command in binary.rpaths]
        loads = {}
        for library in binary.libraries:
            if library.command != lief.MachO.LoadCommand.TYPE.ID_DYLIB:
                places = [library.name, *(library.name.replace("@rpath", at) for at in searched)]
                loads[library.name] = [place.replace("@loader_path", folder) for place in places]
        yield _Binary(binary.header.cpu_type.name, loads, _macos_needed(binary) > _OLDEST_MACOS)


def _macos_needed(binary: lief.MachO.Binary) -> tuple[int, ...]:
    if binary.build_version:
        return tuple(binary.build_version.minos[:2])
    if binary.version_min:
        return tuple(binary.version_min.version[:2])
    return ()


def _read_elf(content: bytes, folder: str) -> Iterator[_Binary]:
    binary = lief.ELF.parse(content)
    if binary is None:
        return
    searched = []
    for entry in binary.dynamic_entries:
        if isinstance(entry, lief.ELF.DynamicEntryRpath | lief.ELF.DynamicEntryRunPath):
            searched += [path.replace("$ORIGIN", folder) for path in entry.paths]
    loads = {str(name): [f"{at}/{name!s}" for at in searched] for name in binary.libraries}
    yield _Binary(binary.header.machine_type.name, loads, _glibc_needed(binary) > _OLDEST_GLIBC)


def _glibc_needed(binary: lief.ELF.Binary) -> tuple[int, ...]:
    versions = []
    for library in binary.symbols_version_requirement:
        for symbol in library.get_auxiliary_symbols():
            if found := re.match(r"GLIBC_(\d+)\.(\d+)", str(symbol.name)):
                versions.append(tuple(map(int, found.groups())))
    return max(versions, default=())


def _read_pe(content: bytes, folder: str) -> Iterator[_Binary]:
    binary = lief.PE.parse(content)
    if binary is None:
        return
    # Python has Windows look beside the module, and beside python.exe.
    searched = (folder.lower(), "python")
    names = [str(library.name).lower() for library in binary.imports]
    loads = {name: [f"{at}/{name}" for at in searched] for name in names}
    yield _Binary(binary.header.machine.name, loads)
