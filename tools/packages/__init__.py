"""Checks the packages that `lanplay bundle` has made: `python -m tools.packages --help`.

`binaries` and `signatures` read each system's programs without running them. `guest` plays with the
Linux package, and lends its host and its own files to the Windows one, which `tools.wine` runs.
"""


class PackageError(Exception):
    """A check has failed."""
