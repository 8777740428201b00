"""What all parts of a run share: its options, its folder, and how to start either side."""

import itertools
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.benchmark import BenchmarkError
from tools.benchmark.lan import Host
from tools.benchmark.process import JsonProcess
from tools.benchmark.screen import BLOCKS, Model, ScreenProcess

FULL_ROUNDS = 100
_HERE = Path(__file__).resolve().parent
_IMPORT_EVERYTHING = """
import importlib, pkgutil, runpy, lanplay
for module in pkgutil.walk_packages(lanplay.__path__, "lanplay."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


class Bench:
    """One run of the benchmark."""

    def __init__(self, folder: Path, rounds: int, players: Sequence[int]) -> None:
        self.folder = folder
        self.rounds = rounds
        self.players = players
        self.has_baseline = False
        self.env = os.environ | {"PYTHONPATH": str(_HERE.parents[1]), "LANPLAY_LANG": "en"}
        self._serials = itertools.count()

    def share(self, full: int, least: int) -> int:
        """A short run takes fewer samples of everything."""
        return max(least, min(full, full * self.rounds // FULL_ROUNDS))

    def warm_bytecode(self) -> None:
        """An installed copy is compiled. A checkout may not be, and would time the compiler."""
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env["PYTHONPYCACHEPREFIX"] = str(self.folder / "bytecode")
        subprocess.run([sys.executable, "-c", _IMPORT_EVERYTHING], env=self.env, check=True)

    def install_baseline(self, cache: Path) -> None:
        if not (shutil.which("node") and shutil.which("npm")):
            raise BenchmarkError("The baseline needs node and npm. Or add --no-baseline.")
        wanted = (_HERE / "package.json").read_text()
        installed = cache / "installed.json"
        if not (installed.exists() and installed.read_text() == wanted):
            (cache / "package.json").write_text(wanted)
            flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
            if subprocess.run(["npm", "install", *flags], cwd=cache, stdout=sys.stderr).returncode:
                raise BenchmarkError("npm couldn't install the baseline. Or add --no-baseline.")
            installed.write_text(wanted)
        self.env["NODE_PATH"] = str(cache / "node_modules")
        self.has_baseline = True

    def new_home(self) -> Path:
        home = self.folder / f"home-{next(self._serials)}"
        home.mkdir()
        return home

    def deck(self, cards: int) -> Path:
        path = self.folder / f"deck-{cards}.txt"
        path.write_text("\n".join(f"Would do thing {number} twice" for number in range(cards)))
        return path

    def player(
        self, host: Host, home: Path, name: str, flags: Sequence[object], module: str = "lanplay"
    ) -> JsonProcess:
        argv = host.command([sys.executable, "-m", module, "--json", "--name", name, *flags])
        return JsonProcess(name, argv, self._env_of(host, home))

    def screen(
        self, host: Host, home: Path, name: str, flags: Sequence[object], model: Model = BLOCKS
    ) -> ScreenProcess:
        argv = host.command([sys.executable, "-m", "lanplay", "--name", name, *flags])
        return ScreenProcess(name, argv, self._env_of(host, home), model)

    def baseline_server(self, host: Host) -> tuple[JsonProcess, str]:
        """Returns once it listens, with its address."""
        argv = host.command(["node", _HERE / "boardgame.js", "server", host.address])
        server = JsonProcess("server", argv, self.env)
        return server, f"{host.address}:{server.take('listening')['port']}"

    def baseline_client(self, host: Host, server: str, seat: int, names: list[str]) -> JsonProcess:
        argv = host.command(["node", _HERE / "boardgame.js", "client", server, seat, *names])
        return JsonProcess(names[seat], argv, self.env)

    def _env_of(self, host: Host, home: Path) -> dict[str, str]:
        return self.env | {"LANPLAY_HOME": str(home), "LANPLAY_INTERFACE": host.address}
