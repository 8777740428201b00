"""Draws scenes with no terminal, and tells what didn't fit. For translators, it prints them too.

python -m tests.ui.stage de             every scene, in German
python -m tests.ui.stage de guest tv    those with one of these words in their name
python -m tests.ui.stage longer         in a made-up language, 30% longer than English
"""

import sys
from dataclasses import dataclass, replace
from itertools import chain
from unittest.mock import patch

from lanplay.i18n.language import codes
from lanplay.session.view import Person
from lanplay.ui.frontend import Taste
from lanplay.ui.screen import cells, frame, text_card
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.page import Room, Ui
from tests.i18n.pseudo import LONGER, speaking
from tests.ui.scenes import GROUPS, WELCOME

LAPTOP = Room(*frame.SMALLEST)
TELEVISION = Room(*frame.SMALLEST_TELEVISION)
_NAMED_KEYS = ("enter", "escape", "up", "down", "left", "right", "pagedown")
# Each cut is marked with a character of its own, from here on in a private use area.
_FIRST_MARK = 0xF0000


@dataclass(frozen=True)
class Shot:
    """One frame: its text, the texts that it cuts short, and those that it has no room for."""

    text: str
    cut: list[str]
    dropped: list[str]
    letters: list[str]


class _Controller(Controller):
    """Keeps the page that it last laid out, to compare with what was drawn of it."""

    def page(self):
        self.last_page = super().page()
        return self.last_page


def text_of(line):
    return "".join(span.text for span in line)


def every_scene():
    """Each one's name, window, view and keys. What a spectator can see comes again on a TV."""
    for group, scenes in GROUPS.items():
        for name, view, *keys in scenes():
            yield f"{group}: {name}", LAPTOP, view, keys
            if view.ending and keys in ([], ["enter"]):
                ending = replace(view.ending, play=replace(view.ending.play, role="watching"))
                yield f"tv: {group}: {name}", TELEVISION, replace(view, ending=ending), keys
            elif view.play and not keys and not view.seats:
                play = replace(view.play, role="watching", question=None, can_swap=False)
                yield f"tv: {group}: {name}", TELEVISION, replace(view, play=play), keys
            elif view.lobby and not keys and not view.seats:
                yield f"tv: {group}: {name}", TELEVISION, watched_lobby(view), keys


def watched_lobby(view):
    people = tuple(replace(person, you=False) for person in view.lobby.people)
    watchers = (Person("TV", you=True),)
    return replace(view, lobby=replace(view.lobby, people=people, watchers=watchers))


def shoot(view, keys=(), window=LAPTOP):
    controller = _Controller(Ui(lambda command: None, lambda **changes: None, Taste()), print)
    if view is WELCOME:
        controller.take_name = print
    controller.show(view)
    for key in chain.from_iterable([key] if key in _NAMED_KEYS else key for key in keys):
        controller.ui.now_s += 1
        controller.key(key)
    marks = {}

    def mark(text):
        return marks.setdefault(text, chr(_FIRST_MARK + len(marks)))

    with patch.object(cells, "ellipsis_for", mark), patch.object(text_card, "ellipsis_for", mark):
        text = "\n".join(text_of(line).rstrip() for line in controller.draw(window))
    page = controller.last_page
    wanted = [*map(text_of, page.body), *(key.label for key in page.keys)]
    shown = " ".join(text.split())
    dropped = [each for each in wanted if " ".join(cells.steady(each).split()) not in shown]
    return Shot(
        text.translate({ord(each): "…" for each in marks.values()}),
        [whole for whole, each in marks.items() if each in text],
        dropped,
        [key.name for key in page.keys if key.label],
    )


def main(language="", *words):
    if language not in (*codes(), "longer"):
        sys.exit(f"{__doc__}\nThe languages are: {', '.join(codes())}.")
    with speaking(LONGER if language == "longer" else language):
        for name, window, view, keys in every_scene():
            if not words or any(word in name for word in words):
                print(f"=== {name} ===\n{shoot(view, keys, window).text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
