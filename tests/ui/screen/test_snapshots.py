"""Every screen, as text. To write the files again: LANPLAY_REWRITE=1 pytest tests/ui"""

import os
from pathlib import Path

import pytest

from tests.ui.scenes import GROUPS
from tests.ui.screen.staging import stage
from tools.emulator import open_terminal

FOLDER = Path(__file__).with_name("snapshots")


def outline(terminal):
    """A picture becomes a shaded block, so that redrawing it changes no snapshot."""

    def shown(cell):
        return "░" if cell.bg != "default" and not cell.bold and cell.data in " ▀" else cell.data

    rows = ("".join(map(shown, row)) for row in terminal.cells)
    return "\n".join(row.rstrip() for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (110, 32)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("group", GROUPS)
async def test_screens(group, size, monkeypatch):
    monkeypatch.setattr("lanplay.net.advice.this_system", lambda: "linux")
    shots = []
    async with open_terminal(size) as terminal:
        for name, view, *keys in GROUPS[group]():
            await stage(terminal, view, keys)
            shots.append(f"=== {name} ===\n{outline(terminal)}\n")
    path = FOLDER / f"{group}-{size[0]}x{size[1]}.txt"
    if os.environ.get("LANPLAY_REWRITE"):
        path.write_text("".join(shots), encoding="utf-8")
    advice = "If the change is meant, run this file with LANPLAY_REWRITE=1, and read the diff."
    assert "".join(shots) == path.read_text(encoding="utf-8"), advice
