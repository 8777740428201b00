"""Turns Markdown into the plain text that it shows, for the steps that read any other text.

Each line stays where it was, with its bullet or number, so that a note can name its row. Emphasis,
code marks, links, images and comments go. Import this late, since markdown-it is slow to load.
"""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from lanplay.decks.readers.rows import too_large

# The parser is slow, above all for each line and each sign. 10,000 cards stay within these.
MAX_CHARS = 1024 * 1024
MAX_LINES = 25_000
MAX_SIGNS = 100_000
_SIGNS = "[*_~`<>&\\"
# No card is nearly this long, and the parser's time grows faster than a line does.
_MAX_LINE_CHARS = 2000
# Of brackets in a line. Each level costs another pass.
_MAX_NESTING = 3
_FRONT_MATTER = re.compile(r"---\n\w+:.*?\n---(?=\n)", re.DOTALL)
# A gap to fill in, which could pass for emphasis.
_BLANK = re.compile(r"(?<!\w)_{3,}(?!\w)")
# Any other word between angle brackets, such as <name>, is part of its card.
_LAYOUT_TAG = re.compile(r"(?i)<!--|</?(a|b|i|u|em|strong|span|code|sub|sup)[\s>]")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BREAK_TAG = re.compile(r"(?i)<br\s*/?>")


def plain_text(markdown: str) -> str:
    """Takes a text whose lines end in line feeds."""
    signs = sum(map(markdown.count, _SIGNS))
    if len(markdown) > MAX_CHARS or markdown.count("\n") >= MAX_LINES or signs > MAX_SIGNS:
        raise too_large()
    markdown = _without_front_matter(markdown)
    lines = markdown.split("\n")
    parser = _Parser()
    # What no block shows, such as the address of a link, stays empty.
    shown = [""] * len(lines)
    for number, line in parser.shown_lines(markdown, lines):
        shown[number] = line
    return "\n".join(shown)


def _without_front_matter(markdown: str) -> str:
    if front_matter := _FRONT_MATTER.match(markdown):
        empty_lines = "\n" * front_matter[0].count("\n")
        return empty_lines + markdown[front_matter.end() :]
    return markdown


class _Parser:
    """Finds the blocks first, and then reads each line alone, since each may be a card."""

    def __init__(self) -> None:
        self._blocks = MarkdownIt("commonmark").disable("inline")
        self._spans = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("strikethrough")
        # Holds the addresses that links refer to by name.
        self._references: EnvType = {}

    def shown_lines(self, markdown: str, lines: list[str]) -> Iterator[tuple[int, str]]:
        """Each line that shows something, after its place in `lines`."""
        for block in self._blocks.parse(markdown, self._references):
            if block.map is None:
                continue
            places = range(*block.map)
            is_comment = block.type == "html_block" and block.content.lstrip().startswith("<!--")
            if block.type in ("fence", "hr"):
                yield from ((place, lines[place]) for place in places)
            elif block.type in ("inline", "code_block", "html_block") and not is_comment:
                for place, content in zip(places, block.content.split("\n"), strict=False):
                    yield place, self._shown_line(lines[place], content.strip())
            elif block.type == "heading_open" and block.markup == "=":
                # The words of an underlined heading come next, and need a mark that says so.
                above_the_line = places[-2]
                lines[above_the_line] = f"# {lines[above_the_line]}"

    def _shown_line(self, line: str, content: str) -> str:
        if len(content) > _MAX_LINE_CHARS:
            return line
        marks = line[: line.rfind(content)].replace(">", "")
        is_a_row_with_a_bar_in_a_cell = content.startswith("|") and r"\|" in content
        if is_a_row_with_a_bar_in_a_cell:
            return marks + "|".join(map(self._quoted_cell, _CELL_BORDER.split(content)))
        return marks + self._shown_text(content)

    def _quoted_cell(self, content: str) -> str:
        """As in CSV, so that a bar in it divides nothing."""
        escaped = self._shown_text(content).replace('"', '""')
        return f'"{escaped}"'

    def _shown_text(self, content: str) -> str:
        content = _BLANK.sub(lambda blank: r"\_" * len(blank[0]), content)
        (inline,) = self._spans.parseInline(content, self._references)
        return "".join(map(_shown_span, inline.children or ()))


def _shown_span(span: Token) -> str:
    if span.type == "image":
        return ""
    if span.type == "html_inline" and _LAYOUT_TAG.match(span.content):
        return ""
    if span.type == "html_inline" and _BREAK_TAG.match(span.content):
        return " "
    # An entity such as &#10; may stand for a line's end. The dot keeps a last one from vanishing.
    return " ".join(f"{span.content}.".splitlines()).removesuffix(".")
