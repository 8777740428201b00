"""Every command and flag, with values that no file system or encoder takes."""

import json
import subprocess
import sys
from itertools import pairwise, product

from lanplay.ui.json.commands import COMMANDS
from tests.namespaces import Lan, require_namespaces
from tests.players import PATIENCE_S

PATHS = ["~nobody-here/x.html", "x" * 5000, "/proc/self/mem", "/dev/zero", "/dev/null/x.csv"]
TAKE_A_PATH = [
    "audit {}",
    "history show {}",
    "history export 1 {}",
    "history delete {}",
    "deck check {}",
    "deck new {}",
    "cards delete {}",
    "doctor {}",
    "demo --deck {}",
    "demo --add-deck {}",
]
VALUES = [
    *PATHS,
    *("\ud800", "a\0b", "", "\x1b[2J", "{n}", "²", None, True, -1, 10**30, 1.5, [], ["\0"], {}),
    *({"trait": 1}, {"cards": "\0"}, {"deck": "zz"}, {"ban": [1]}, {"trait": "", "definition": ""}),
]
# These would change the table, or end the game, whatever their value.
_TAKE_NO_VALUE = ("leave", "end", "bot", "swap")
# Runs several commands for the price of one launch.
RUN_EACH = """
import json, sys
from lanplay.cli import main
for words in json.loads(sys.argv[1]):
    print(json.dumps({"exit code": main([*words, "--json"])}), flush=True)
"""


def endings(done):
    """The last event and the exit code of each command that RUN_EACH ran."""
    lines = pairwise(map(json.loads, done.stdout.splitlines()))
    return [(last.get("event"), line["exit code"]) for last, line in lines if "exit code" in line]


async def send_all(party, player, commands):
    for do in commands:
        for value in VALUES:
            await player.send(do=do, value=value, id=value)
            await player.send(do=do, seat=value, value=value)
    await player.send(b"the last line")
    await party.until(lambda: any("not JSON" in e["message"] for e in player.all("error")))


async def test_no_value_stops_a_lobby(sealed):
    async with sealed(1) as party:
        ada = await party.launch("Ada")
        await send_all(party, ada, [do for do in COMMANDS if do not in _TAKE_NO_VALUE])
        await ada.send(do="leave")
        await party.until(lambda: ada.process.returncode is not None)
        assert (ada.process.returncode, ada.complaints) == (0, "")


async def test_no_value_ends_a_game(sealed):
    async with sealed(3) as party:
        players = await party.gather(3, "--cards", 2, holds={"pick"})
        await party.until(lambda: all(player.asked == "pick" for player in players))
        harmless = [do for do in COMMANDS if do not in (*_TAKE_NO_VALUE, "guest", "later")]
        await send_all(party, players[0], harmless)
        await party.finish(*players)


def test_a_command_refuses_such_a_path_with_a_reason(tmp_path):
    require_namespaces()
    # A byte that is no UTF-8, as a file from an old system has in its name.
    paths = [*PATHS, "missing\udcff/x"]
    cases = list(product(TAKE_A_PATH, paths))
    commands = [[word.format(path) for word in command.split()] for command, path in cases]
    with Lan(1) as lan:

        def run(*commands):
            argv = lan.command(1, [sys.executable, "-c", RUN_EACH, json.dumps(commands)])
            options = {"env": lan.environment(), "cwd": tmp_path, "timeout": PATIENCE_S}
            return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, **options)

        # So that there is a game to export.
        [(_, code)] = endings(run(["demo", "--watch", "--cards", "1"]))
        assert code == 0
        done = run(*commands)
    ended = dict(zip(cases, endings(done), strict=False))
    assert ended == dict.fromkeys(cases, ("error", 2)), done.stderr
    assert (done.returncode, b"(None)" in done.stderr) == (0, False)
