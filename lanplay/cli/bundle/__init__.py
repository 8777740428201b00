"""`lanplay bundle`: a package for each system, with a Python of its own, from any one machine.

`pins` names every file that goes in, with its hash. `supplies` fetches those, with `pip` and the
`conda_client`. The `assembly` chooses from them and lays them out, with the `launchers` and the
`notices`. Nothing is compiled, run or patched, so the machine that builds leaves no trace, and
macOS's signatures stay valid. `storage.package_contents` writes the archive.

In the program, only `dispatch` imports this package, and only for `run`.
"""

from lanplay.cli.bundle.command import run

__all__ = ["run"]
