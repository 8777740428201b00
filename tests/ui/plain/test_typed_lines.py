"""Lines that hold more than plain keys: sequences, full-width digits and dropped files."""

import pytest
from prompt_toolkit.input.vt100_parser import Vt100Parser

from lanplay.session.commands import AddFile, ReplaceDeck, TypeCard
from lanplay.ui.plain.commands import interpret
from lanplay.ui.plain.keyboard import Keyboard, LineEditor
from tests.ui.views import BLUE, PICTURE, Script, lobby

LINES = {
    "\x1b[?62;4c2\x1b[1;129A": "2",
    "\x1b_Gi=31;OK\x1b\\\x1b]11;rgb:1/2/3\x07\x1b[57441u": "",
    "\x1bOs\x1b1": "3",
    "card \x1b[DSings": "card Sings",
}


async def test_a_line_loses_its_escape_sequences(monkeypatch):
    async def read_lines(take):
        for line in LINES:
            take(line.encode())

    monkeypatch.setattr("lanplay.ui.plain.keyboard.read_lines", read_lines)
    keyboard = Keyboard(lambda write: write)
    keyboard.is_terminal = False
    lines = []
    await keyboard.read(lines.append)
    assert lines == list(LINES.values())


def test_so_does_a_line_on_windows_and_escape_takes_no_key_with_it():
    class Console:
        def __init__(self):
            self.pressed = []
            self.parser = Vt100Parser(lambda press: self.pressed.append(press))

        def read_keys(self):
            pressed, self.pressed = self.pressed, []
            return pressed

        def flush_keys(self):
            self.parser.flush()
            return self.read_keys()

    console, editor, lines = Console(), LineEditor(len), []
    for text in ("\r".join(LINES) + "\r", "\x1b", "4\r"):
        console.parser.feed(text)
        editor.poll(console, lines.append)
        editor.poll(console, lines.append)
    assert lines == [*LINES.values(), "4"]


def test_full_width_digits_answer_like_any_others():
    pick = Script("one-of-us").deal(PICTURE).view()
    yes_or_no = Script("orangino").deal(BLUE).answer(2, 2, 3, 4).view()
    assert [answer.value for answer in interpret("２", pick)] == ["Bob"]
    assert [answer.value for answer in interpret("１", yes_or_no)] == [True]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("'/a b.txt' /c.txt", [AddFile("'/a b.txt'"), AddFile("/c.txt")]),
        (r"add C:\a b.txt D:\c.txt", [AddFile(r"C:\a b.txt"), AddFile(r"D:\c.txt")]),
        ("deck /a.txt /b.txt", [ReplaceDeck("/a.txt"), AddFile("/b.txt")]),
        ("card - Sings\n- Naps", [TypeCard("Sings"), TypeCard("Naps")]),
    ],
)
def test_each_dropped_file_and_each_pasted_line_is_added(line, commands):
    assert interpret(line, lobby()) == commands
