"""What terminals send besides plain keys: sequences, drops, pastes and other alphabets."""

import random
from string import ascii_letters, digits, punctuation

import pytest
from prompt_toolkit.input import DummyInput
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from lanplay.session.commands import AddBot, AddFile, Rename, ReplaceDeck, TypeCard
from lanplay.ui.card_lists import MAX_LISTED_CARDS
from lanplay.ui.escapes import PATIENCE_S
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.bursts import MAX_PASTED_CHARS
from lanplay.ui.screen.key_input import KeyInput
from tests.ui.scenes import GROUPS
from tests.ui.screen.staging import stage
from tests.ui.views import PICTURE, Script, lobby
from tools.emulator import open_terminal

ESC = "\x1b"
PRINTABLE = ascii_letters + digits + punctuation + " "
SEEN_IN_TERMINALS = (
    *("\x1b[2;3u", "\x1b[57441u", "\x1b[27;3;9~", "\x1b[50;1:3u", "\x1b[1;3A", "\x1b\x1b[A"),
    *("\x1b[I", "\x1b[O", "\x1b[[A", "\x1b[15~", "\x1bOP", "\x1b\r", "\x1b(B", "\x1b[201~"),
    # Answers about the terminal, its cursor, cells, modes, colours and pictures.
    *("\x1b[?62;4;22c", "\x1b[>41;390;0c", "\x1b[12;1R", "\x1b[6;17;8t", "\x1b[4;408;640t"),
    *("\x1b[?2026;2$y", "\x1b[?1;0;256S", "\x1b[?1u", "\x1b[0n", "\x1bP>|XTerm(390)\x1b\\"),
    *("\x1b]11;rgb:1e1e/2b2b/3c3c\x07", "\x1b_Gi=31;OK\x1b\\", "\x9b?62;4c", "\x901$r0m\x9c"),
    # These look like the mouse.
    *("\x1b[0m", "\x1b[1;2M", "\x1b[<1M", "\x1b[;;M", "\x1b[Mb12"),
)


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def any_sequence(dice):
    """Of every form, but never one of the keys, which the tests further down have."""

    def some(characters, most):
        return "".join(dice.choices(characters, k=dice.randint(0, most)))

    # A key has at most three numbers, and no sign before them.
    start = dice.choice(["?", ">", "=", "1;2;3;"])
    final = chr(dice.randint(0x40, 0x7E))
    string = some(PRINTABLE + "\r\né", 40)
    return dice.choice(
        [
            dice.choice(SEEN_IN_TERMINALS),
            f"{ESC}[{start}{some(digits + ';:', 12)}{some(' !$*', 1)}{final}",
            f"{ESC}[{dice.randint(9, 199)}{dice.choice(ascii_letters.replace('u', '') + '~')}",
            f"{ESC}[{dice.randint(1, 127)};{dice.choice([3, 7, 9, 131])}u",
            f"{ESC}O{dice.randint(1, 16)}{final}",
            f"{ESC}]{string}" + dice.choice(["\x07", f"{ESC}\\"]),
            f"{ESC}{dice.choice('PX^_')}{string}{ESC}\\",
            ESC + dice.choice(digits + "acegmnpqrsvyzAQY?é"),
        ]
    )


def in_pieces(text, dice):
    cuts = sorted(dice.sample(range(1, len(text)), k=min(3, len(text) - 1)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def all_that_can_change(terminal):
    ui = terminal.controller.ui
    remembered = dict(terminal.remembered)
    return {**vars(ui), "typed": ui.typed.document}, terminal.commands[:], remembered


@pytest.mark.slow
@pytest.mark.parametrize("group", GROUPS)
async def test_no_escape_sequence_changes_anything_on_any_screen(group):
    dice = random.Random(group)
    # Some of these sequences would rightly turn real pixels on.
    async with open_terminal(taste=Taste(pixels=False)) as terminal:
        for name, view, *keys in GROUPS[group]():
            await stage(terminal, view, keys)
            # Or else keys would be dropped anyway, for coming too soon.
            terminal.skip_ahead(1)
            before = all_that_can_change(terminal), terminal.frames
            sequences = [any_sequence(dice) for _ in range(25)]
            await terminal.send(*in_pieces("".join(sequences), dice))
            # No key got as far as a binding, or there would be a new frame.
            assert (all_that_can_change(terminal), terminal.frames) == before, (name, sequences)


@pytest.fixture
def view():
    return Script("one-of-us").deal(PICTURE).view()


def picks(terminal):
    return [command.value for command in terminal.commands]


async def test_a_sequence_with_a_pause_anywhere_in_it_is_no_pick(view):
    async with open_terminal() as terminal:
        await terminal.put(view)
        for sequence in ("\x1b[6;2;3t", "\x1b_Gi=2\x1b\\", "\x1b]4;2\x07"):
            for cut in range(1, len(sequence)):
                await terminal.press(sequence[:cut], sequence[cut:])
        await terminal.press("\x1b]52;c;" + "1" * 3000, "2" * 3000, "\x07", "4")
        assert picks(terminal) == ["Dev"]


async def test_a_sequence_that_never_ends_does_not_keep_the_keyboard(view):
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press("\x1b]", "1")
        await terminal.wait(PATIENCE_S + 0.1)
        await terminal.press("2", "\x1bP", "c-c")
        assert picks(terminal) == ["Bob"] and "Leave the table?" in terminal.text


@pytest.mark.parametrize("escape", [ESC, ESC * 2, "\x1b[27;129u", "\x1b\x1b[<35;9;9M"])
async def test_escape_goes_back_and_leaves_the_next_key_alone(escape):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", "half a card", escape)
        assert "A new card" not in terminal.text
        await terminal.press("b")
        assert terminal.commands == [AddBot()]


async def test_a_key_with_a_lock_is_that_key():
    left, home, delete, enter = "\x1b[1;129D", "\x1b[1;65H", "\x1b[3;193~", "\x1b[13;129u"
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("\x1b[110;129u", left, "\x1b[57401;129u", home, delete)
        await terminal.press("\x1b[101;65u", enter)
        assert terminal.commands == [Rename("En2n")]


async def test_alt_still_edits_by_words():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("n", " Lee Jo", "\x1b\x7f", "\x1bb", "Mc", "enter")
        assert terminal.commands == [Rename("Ann McLee")]


def test_an_old_windows_console_gives_alt_as_escape_and_a_key():
    mouse = KeyPress(Keys.WindowsMouseEvent, "LEFT;MOUSE_UP;1;2")

    class Console(DummyInput):
        def read_keys(self):
            return [KeyPress(Keys.Escape, ESC), KeyPress("2"), mouse, KeyPress(Keys.Up, "\x1b[A")]

    keys = KeyInput(Console(), lambda: 0.0, lambda: False, lambda piece: None)
    assert [press.key for press in keys.read_keys()] == [Keys.WindowsMouseEvent, Keys.Up]


DROPS = [
    ["/home/bob/big deck.txt"],
    [r"C:\Users\Bob\deck.txt"],
    [r"b:\bob.txt"],
    [r"\\127.0.0.1\bob\deck.txt"],
    [r"& 'c:\Bob and me\deck.txt'"],
    [r'"D:\big deck.txt"', r"D:\b.txt"],
    ["'/b/big deck.txt'", "'/b/Bob'\\''s.txt'"],
    [r"/b/big\ deck.txt", "/b/Tom & Jerry 2.txt", "~/b.txt"],
    ["file:///b/big%20deck.txt", "file:///b/2.txt"],
]


@pytest.mark.parametrize("arrival", [lambda text: [text], list, lambda text: [pasted(text)]])
async def test_each_dropped_file_is_added_with_one_enter(arrival):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        for paths in DROPS:
            terminal.commands.clear()
            await terminal.send(*arrival(" ".join(paths) + " "))
            assert terminal.commands == []
            await terminal.press("enter")
            assert terminal.commands == [AddFile(path) for path in paths]


async def test_a_drop_picks_nothing_and_quick_keys_are_still_keys(view):
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press("/photos/2024/1.jpg", r"C:\1\2.jpg")
        await terminal.put(lobby())
        await terminal.press("b", "B", "bb")
        assert terminal.commands == [AddBot()] * 4


async def test_of_several_files_the_first_replaces_the_deck():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("d", pasted("/a.txt\r/b.txt\r"), "enter")
        assert terminal.commands == [ReplaceDeck("/a.txt"), AddFile("/b.txt")]


@pytest.mark.parametrize("arrival", [lambda text: [text], list, lambda text: [pasted(text)]])
@pytest.mark.parametrize(
    "text",
    ["Sings\rbakes 💛\r\rNaps", "1. Sings\r\n2. bakes \ud83d\udc9b\r\n3. Naps\r\n"],
    ids=ascii,
)
async def test_a_pasted_list_is_one_card_for_each_line(arrival, text):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c")
        await terminal.send(*arrival(text))
        assert "Press Enter to add 3 cards." in terminal.text and terminal.commands == []
        await terminal.press("enter")
        assert terminal.commands == [TypeCard(card) for card in ("Sings", "bakes 💛", "Naps")]
        assert "Naps" not in terminal.text


async def test_a_pasted_list_loses_its_numbers_even_if_a_line_has_none():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", pasted("1. Sings\r2. Bakes\rNaps\r3."), "enter")
        assert terminal.commands == [TypeCard(card) for card in ("Sings", "Bakes", "Naps")]


async def test_a_pasted_list_of_traits_has_their_definitions():
    async with open_terminal() as terminal:
        await terminal.put(lobby("orangino", takes_traits=True))
        await terminal.press("c", pasted("Calm\tStays so\tblue\nTidy; Folds socks"), "enter")
        traits = [TypeCard("Calm", "Stays so", "blue"), TypeCard("Tidy", "Folds socks")]
        assert terminal.commands == traits


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("Sings\n" + "long " * 100, "Line 2: "),
        ("Sings\n" * (MAX_LISTED_CARDS + 1), "more than 200 lines"),
    ],
    ids=["a long line", "many lines"],
)
async def test_a_list_is_taken_whole_or_not_at_all(text, refusal):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", pasted(text), "enter")
        assert refusal in terminal.text and "A new card" in terminal.text
        assert terminal.commands == []


async def test_a_paste_that_is_too_long_is_refused_and_not_cut():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", pasted("x" * (MAX_PASTED_CHARS + 1)))
        assert "too much to paste" in terminal.text and not terminal.controller.ui.typed.text


async def test_an_emoji_that_is_typed_in_halves_stays_whole():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", *"\ud83d\udc69\u200d\ud83d\ude80", "enter")
        assert terminal.commands == [TypeCard("👩\u200d🚀")]


async def test_the_digits_of_any_script_pick(view):
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press("２", "²", "٣")
        assert picks(terminal) == ["Bob", "Cleo"]


async def test_a_letter_of_another_alphabet_says_why_it_does_nothing():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        for letter in "иβ":
            await terminal.press(letter)
            assert "need a Latin keyboard layout" in terminal.text
            await terminal.wait(10)
        await terminal.press("ｂ", "c", "иβ", "enter")
        assert terminal.commands == [AddBot(), TypeCard("иβ")]


async def test_ctrl_l_redraws_without_touching_the_shells_screen():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        before = terminal.text
        terminal.screen.draw("a stray message")
        await terminal.press("\x0c")
        assert terminal.text == before and "\x1b[?1049l" not in terminal.written
