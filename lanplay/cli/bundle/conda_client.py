"""Fetches and reads conda-forge's packages, in a process of its own.

    conda_client.py RATTLER fetch FOLDER FILE...   each FILE is a path within the channel
    conda_client.py RATTLER read FILE...           writes one tar stream of all that they hold

RATTLER is the folder with py-rattler, which is too large to be among a player's dependencies.
Nothing is unpacked onto the disk, where a Windows or a Mac would lose links and some names.
"""

import asyncio
import io
import os
import sys
import tarfile
from pathlib import Path

_CHANNEL = "conda-forge"


async def _fetch(folder: str, *files: str) -> None:
    from rattler import Channel, Client
    from rattler.package_streaming import download_to_path

    client = Client.default_client()
    for file in files:
        target = Path(folder, file)
        target.parent.mkdir(exist_ok=True)
        await download_to_path(client, Channel(_CHANNEL).base_url + file, target)


async def _read(*files: str) -> None:
    """Each name in the stream starts with the number of its package."""
    from rattler.package_streaming import PackageArchive

    with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as stream:
        for number, file in enumerate(files):
            package = await PackageArchive.from_path(file)
            for section in ("info", "pkg"):
                async for entry in package.stream(section):
                    header = tarfile.TarInfo(f"{number}/{entry.name}")
                    if entry.is_file:
                        header.size = entry.size
                        stream.addfile(header, io.BytesIO(await entry.read()))
                    elif entry.is_symlink:
                        header.type = tarfile.SYMTYPE
                        header.linkname = entry.link_target
                        stream.addfile(header)


def main(rattler: str, action: str, *arguments: str) -> int:
    sys.path.insert(0, rattler)
    try:
        if action == "fetch":
            asyncio.run(_fetch(*arguments))
        else:
            asyncio.run(_read(*arguments))
        sys.stdout.flush()
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    # rattler's threads can't be stopped, and now and then they crash Python's usual way out.
    os._exit(main(*sys.argv[1:]))
