"""Installed as `sitecustomize` of the Python under Wine, and so of every environment made from it.

When it starts, trio asks Winsock whether a third-party layer has hooked `select`. Wine 8 doesn't
know that question, so we give the answer of a Windows with no such layer: the socket itself.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class _MendingLoader(SourceFileLoader):
    """Loads trio's Windows backend, and then takes the question out."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        ask = module._get_underlying_socket
        questions = module.WSAIoctls

        def ask_what_wine_knows(sock: object, *, which: int = questions.SIO_BASE_HANDLE) -> object:
            if which == questions.SIO_BSP_HANDLE_SELECT:
                which = questions.SIO_BASE_HANDLE
            return ask(sock, which=which)

        vars(module)["_get_underlying_socket"] = ask_what_wine_knows


class _MendingFinder:
    """Waits for the import, since tests check that some modules don't import trio."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "trio._core._io_windows":
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _MendingLoader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _MendingFinder())
