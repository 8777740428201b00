"""The docs name tests, pages and commands that must exist."""

import re
import tomllib
from pathlib import Path

import pytest

from lanplay.ui.json.commands import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def read(*paths):
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def test_every_test_that_the_docs_name_exists():
    named = set(re.findall(r"`(test_\w+)`", read(*PAGES)))
    assert named
    assert named <= set(re.findall(r"def (test_\w+)", read(*(ROOT / "tests").rglob("test_*.py"))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_section_finds_its_heading(page):
    links = re.findall(r"\]\(([^)#:]*)#([^)]+)\)", read(page))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page))] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)$", read(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_dependency_is_listed_with_its_licence():
    hook = tomllib.loads(read(ROOT / "pyproject.toml"))["tool"]["hatch"]["metadata"]["hooks"]
    required = hook["custom"]["dependencies"] + hook["custom"]["only-64-bit"]
    table = read(ROOT / "docs/architecture.md").partition("## Dependencies")[2]
    listed = re.findall(r"(?m)^\| ([a-z][\w-]+) \|.+\|.+\|$", table)
    assert sorted(listed) == sorted(re.match(r"[\w-]+", each)[0] for each in required)


def test_every_flag_command_and_event_is_documented():
    page = read(ROOT / "docs/interface.md")
    flags = re.findall(r'"(--[a-z-]+)"', read(ROOT / "lanplay/cli/arguments.py"))
    face = read(ROOT / "lanplay/ui/json/face.py")
    events = re.findall(r'(?:_emit|_on_change)\(\s*"(\w+)"', face)
    missing = [word for word in (*flags, *events, *COMMANDS) if not re.search(f"`{word}[` ]", page)]
    assert missing == [], "Add these to docs/interface.md."
