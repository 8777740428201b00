"""Makes the packages that were asked for, and says where they are."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lanplay.cli.bundle.assembly import assemble
from lanplay.cli.bundle.pins import conda_packages_for, wheels_for
from lanplay.cli.bundle.supplies import cache_folder, read_conda_packages, read_wheels
from lanplay.cli.progress_bar import progress_bar
from lanplay.decks.readers.paths import typed_path
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.files import check_writable, make_folder
from lanplay.storage.package_contents import write_package
from lanplay.storage.packages import SYSTEMS, System, default_folder
from lanplay.ui.output import say

# Reading its wheels, reading its Python, and writing it.
_STEPS_PER_PACKAGE = 3
_BYTES_PER_MB = 1_000_000


def run(destination: str | None, names: Sequence[str]) -> int:
    systems = _systems_named(names)
    folder = _prepared_folder(destination)
    say(tr("Making packages in {path}", path=str(folder)))
    total = _STEPS_PER_PACKAGE * len(systems)
    # Translators: {time} is such as 00:12.
    with progress_bar(tr("Packing: {bar} {time} left", bar="<bar>", time="<time>")) as show:
        done = 0

        def step() -> None:
            nonlocal done
            done += 1
            show(done, total)

        show(done, total)
        paths = [make_package(system, folder, step) for system in systems]
    for path in paths:
        size = tr("{size} MB", size=round(path.stat().st_size / _BYTES_PER_MB))
        say(f"  {path.name:<30}{size}")
    command = "lanplay share"  # untranslated: a command of the shell
    if destination:
        command += f' "{folder}"'
    say(tr("To hand them to your guests on the Wi-Fi: {command}", command=command))
    return 0


def make_package(system: System, folder: Path, step: Callable[[], None]) -> Path:
    """Replaces that system's package in the folder. Calls `step` as it goes."""
    try:
        wheels = read_wheels(wheels_for(system))
        step()
        conda_packages = read_conda_packages(conda_packages_for(system))
        step()
    except OSError as error:
        raise _unwritable(cache_folder(), error) from None
    manifest, files = assemble(system, conda_packages, wheels)
    path = folder / system.file_name
    try:
        write_package(path, manifest, files.__getitem__)
    except OSError as error:
        raise _unwritable(path, error) from None
    step()
    return path


def _systems_named(names: Sequence[str]) -> Sequence[System]:
    """All of them, if none is named."""
    if not names:
        return SYSTEMS
    known = [system.name for system in SYSTEMS]
    if not set(names) <= set(known):
        raise LanplayError(
            tr("{name} takes one of: {words}.", name="--for", words=", ".join(known))
        )
    return [system for system in SYSTEMS if system.name in names]


def _prepared_folder(destination: str | None) -> Path:
    """A bad place fails here, before anything is downloaded."""
    folder = default_folder()
    try:
        if destination:
            folder = typed_path(destination).absolute()
            # Unlike the data folder, this one isn't private.
            folder.mkdir(parents=True, exist_ok=True)
        check_writable(make_folder(folder))
    except OSError as error:
        raise _unwritable(folder, error) from None
    return folder


def _unwritable(path: Path, error: OSError) -> LanplayError:
    return LanplayError(
        tr(
            "{path} can't be written ({cause}). Making packages needs a folder that you can write"
            " to, and 600 MB free.",
            path=str(path),
            cause=cause(error),
        )
    )
