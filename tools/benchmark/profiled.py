"""lanplay, noting the CPU time of each layer. It writes them to its data folder as it exits."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from lanplay.cli import main
from lanplay.storage.home import data_folder

SPANS_FILE = "spans.json"
LINKS = "Links: trio, TLS and sockets"
LAYERS = {
    LINKS: ["lanplay.net.network.Network.send"],
    "Signing and verifying": [
        "lanplay_protocol.messages.is_signed",
        "lanplay_protocol.crypto.Identity.sign",
    ],
    "Writing and flushing the journal": ["lanplay.storage.journal.FileJournals.append"],
    "Routing frames, and choosing what to sign": [
        f"lanplay.session.runtime.Session.{name}" for name in ("frame", "post", "_tick")
    ],
    "Parsing messages": [
        f"lanplay_protocol.{module}.parse_message" for module in ("courier", "messages")
    ],
    "Checking waves": ["lanplay_protocol.chain.Chain.add"],
    "The game's rules": ["lanplay.dealer.Dealer.after"],
    "The view": ["lanplay.session.laptop.Laptop.view"],
    "JSON": ["lanplay.ui.json_face.JsonFace.show"],
}


def run() -> int:
    # Each is a layer, the time at which it ended, and its CPU time without that of inner spans.
    spans: list[tuple[str, float, int]] = []
    inner_ns = [0]

    def timed(layer: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            inner_ns.append(0)
            began_ns = time.thread_time_ns()
            try:
                return function(*arguments, **named)
            finally:
                whole_ns = time.thread_time_ns() - began_ns
                spans.append((layer, time.perf_counter(), whole_ns - inner_ns.pop()))
                inner_ns[-1] += whole_ns

        return call

    with ExitStack() as stack:
        for layer, names in LAYERS.items():
            for name in names:
                stack.enter_context(patch(name, timed(layer, resolve_name(name))))
        code = main()
    (data_folder() / SPANS_FILE).write_text(json.dumps(spans))
    return code


if __name__ == "__main__":
    sys.exit(run())
