"""Gives hatchling the project's dependencies, from its own table in pyproject.toml.

The HEIC decoder has no wheel for a 32-bit Python, and one missing wheel fails a whole install. No
environment marker can say so: on a 64-bit Windows, both kinds of Python give the same values. But
lanplay is always installed from its source, so this runs in the Python that it is installed for.
"""

import sys
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class DependenciesHook(MetadataHookInterface):
    """Leaves out what this Python can't install."""

    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = list(self.config["dependencies"])
        is_64_bit = sys.maxsize > 2**32
        if is_64_bit:
            metadata["dependencies"] += self.config["only-64-bit"]
