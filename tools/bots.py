"""Shows that players find each other by mDNS: bots that are told no address must play one game.

    python -m tools.bots LANPLAY...      LANPLAY... is the command that starts the game

**It multicasts on every interface**, so it is for a workflow's runner or a sealed LAN. It needs
only the standard library, since the game that it starts may be a package.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# A guard against a hang, and no measure of speed.
GAME_S = 600


class NoFairGame(Exception):
    """Says what the players saw instead."""


def bot_arguments(players: int) -> list[str]:
    """Nobody is given an address or an interface."""
    if players > 2:
        game = ["--cards", "3"]
    else:
        game = ["--variant", "duo", "--cards", "2"]
    return ["bot", "--json", "--players", str(players), *game]


def environment(data_folder: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "LANPLAY_INTERFACE"}
    return inherited | {"LANPLAY_HOME": str(data_folder)}


def check_one_fair_game(outputs: Iterable[Sequence[str]]) -> None:
    """Takes the lines that each player printed."""
    endings = [_ending(printed) for printed in outputs]
    verdict, _ = endings[0]
    if len(set(endings)) != 1 or verdict != "fair":
        raise NoFairGame(f"The players didn't all see one fair game: {endings}")


def event_in(line: str) -> dict[str, Any]:
    """Empty for a line that isn't JSON mode's, such as a launcher's."""
    if not line.startswith("{"):
        return {}
    event: dict[str, Any] = json.loads(line)
    return event


def _ending(printed: Sequence[str]) -> tuple[str, str]:
    for line in printed:
        event = event_in(line)
        if event.get("event") == "over":
            return event["verdict"], event["fingerprint"]
    raise NoFairGame("A player didn't see the game end:\n" + "\n".join(map(str.rstrip, printed)))


def main(lanplay: list[str]) -> None:
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        outputs = {name: scratch / f"{name}.txt" for name in ("first", "second")}
        bots = []
        for name, output in outputs.items():
            bot = subprocess.Popen(
                [*lanplay, *bot_arguments(len(outputs))],
                env=environment(scratch / name),
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(output.open("wb")),
            )
            stack.callback(bot.kill)
            bots.append(bot)
        with contextlib.suppress(subprocess.TimeoutExpired):
            for bot in bots:
                bot.wait(GAME_S)
        check_one_fair_game(path.read_text("utf-8").splitlines() for path in outputs.values())
    print("Two players found each other by mDNS, and saw one fair game.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1:])
    except NoFairGame as failure:
        sys.exit(str(failure))
