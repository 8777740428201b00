"""What a guest's page puts first, and that it repeats none of a browser's words."""

import html
import re

import pytest

from lanplay.i18n.language import codes, own_name
from lanplay.net.web.content import Visit
from lanplay.storage.packages import SYSTEMS, Package
from lanplay.ui.export.guests_page import guests_page
from tests.i18n.pseudo import PSEUDO, speaking, untranslated

URL = "http://10.0.0.2"
WINDOWS = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)"
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"
LINUX = "Mozilla/5.0 (X11; Ubuntu; Linux x86_64)"
ANDROID = "Mozilla/5.0 (Linux; Android 10; K)"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)"


@pytest.fixture
def page(tmp_path):
    def page(agent, without="nothing", url=URL, **query):
        systems = [system for system in SYSTEMS if without not in system.name]
        packages = [Package(system, tmp_path / system.file_name) for system in systems]
        for package in packages:
            package.path.touch()
        return guests_page(packages, Visit(url, agent, query))

    return page


def downloads(text):
    return re.findall(r'href="lanplay-([\w-]+)\.', text)


def line(text):
    return html.unescape(re.search("<code.*?>(.*)</code>", text)[1])


@pytest.mark.parametrize(
    ("agent", "first", "warning"),
    [
        (WINDOWS, "windows-x86_64", "Run anyway"),
        (MAC, "macos-arm64", "Open Anyway"),
        (LINUX, "linux-x86_64", "insecure"),
        ("Mozilla/5.0 (X11; Linux aarch64)", "linux-arm64", "insecure"),
    ],
)
def test_the_guests_system_comes_first_and_the_others_follow(page, agent, first, warning):
    text = page(agent)
    assert downloads(text)[0] == first
    assert sorted(downloads(text)) == sorted(system.name for system in SYSTEMS)
    assert f"{URL}/lanplay-{first}." in line(text)
    assert warning in text
    assert "Whoever gives you a program could have changed it" in text


def test_a_mac_is_asked_about_its_processor_and_gets_intels_package_if_that_is_all(page):
    assert "Intel processor" in page(MAC)
    assert downloads(page(MAC, system="macos-x86_64"))[0] == "macos-x86_64"
    assert downloads(page(MAC, without="macos-arm64"))[0] == "macos-x86_64"


@pytest.mark.parametrize(
    ("agent", "why"),
    [
        (WINDOWS, "no package for Windows"),
        (ANDROID, "needs a laptop"),
        (IPHONE, "needs a laptop"),
        ("curl/8", "Choose your laptop"),
    ],
)
def test_with_no_package_for_it_a_browser_is_told_why(page, agent, why):
    text = page(agent, without="windows")
    assert why in text
    assert "<code" not in text
    assert len(downloads(text)) == 4


def test_an_ipv6_address_is_quoted_for_the_shell(page):
    text = page(MAC, url="http://[fd00::2]")
    assert "curl -f 'http://[fd00::2]/lanplay-macos-arm64.tar.gz' |" in line(text)


def test_nothing_that_a_browser_says_is_repeated(page):
    assert page(MAC + "<b>", system='"><b>', lang="<b>") == page(MAC)


@pytest.mark.parametrize("agent", [WINDOWS, MAC, LINUX, ANDROID, ""])
def test_all_of_it_is_translated(page, agent):
    with speaking(PSEUDO):
        text = re.sub(r"(?s)<(style|code).*?</\1>|<.*?>", " ", page(agent))
    names = [word for system in SYSTEMS for word in (system.title, system.double_click)]
    names.append("licences/README.txt")
    assert untranslated(html.unescape(text), "lanplay", *names, *map(own_name, codes())) == set()
