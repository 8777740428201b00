"""The page from which a guest downloads lanplay: their own system's steps first, then the rest.

It has no script, and loads nothing else. Of the browser's words, it only ever compares the user
agent and the query with its own.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lanplay.i18n.language import codes, own_name, spoken
from lanplay.i18n.sentences import tr
from lanplay.net.web.content import Visit
from lanplay.storage.packages import SYSTEMS, Package, System
from lanplay.ui.export.markup import Html, tag

_STYLE_FILE = Path(__file__).with_name("guests_page.css")
# untranslated: markup
_HEAD = """<!DOCTYPE html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
"""
_PHONES = ("android", "iphone", "ipad")
_SYSTEMS_BY_NAME = {system.name: system for system in SYSTEMS}
_BYTES_PER_MB = 1_000_000


def guests_page(packages: Sequence[Package], visit: Visit) -> str:
    system = _system_of(visit, packages)
    own = _package_for(system, packages)
    others = [package for package in packages if package is not own]
    if own:
        first = [*_steps(own, others), *_in_a_terminal(own, visit.url)]
    else:
        first = [tag("p", _why_none_is_first(system, visit), class_="note")]
    motto = tr("Party games for the laptops in this room.")
    parts = (
        tag("title", "lanplay"),
        tag("style", Html(_STYLE_FILE.read_text(encoding="utf-8"))),
        tag("header", tag("h1", "lanplay"), tag("p", motto)),
        tag("main", first, _other_systems(others, has_heading=own is not None), _on_trust()),
        tag("footer", _languages(system), _on_licences()),
    )
    return _HEAD.format(language=spoken().code) + "\n".join(parts) + "\n</html>\n"


def _package_for(system: System | None, packages: Sequence[Package]) -> Package | None:
    for package in packages:
        if package.system == system:
            return package
    return None


def _system_of(visit: Visit, packages: Sequence[Package]) -> System | None:
    """The system that the guest has chosen, or else the likeliest for their browser."""
    if chosen := _SYSTEMS_BY_NAME.get(visit.query.get("system", "")):
        return chosen
    if _is_on_a_phone(visit):
        return None
    agent = visit.user_agent.lower()
    if "windows" in agent:
        return _SYSTEMS_BY_NAME["windows-x86_64"]
    if "macintosh" in agent:
        return _likeliest_mac(packages)
    is_linux = "linux" in agent or "x11" in agent
    if is_linux and "aarch64" in agent:
        return _SYSTEMS_BY_NAME["linux-arm64"]
    if is_linux:
        return _SYSTEMS_BY_NAME["linux-x86_64"]
    return None


def _likeliest_mac(packages: Sequence[Package]) -> System:
    """Every Mac's browser says Intel, and most Macs aren't. Those can run Intel's package too."""
    for package in packages:
        if package.system.family == "macos":
            return package.system
    return _SYSTEMS_BY_NAME["macos-arm64"]


def _is_on_a_phone(visit: Visit) -> bool:
    return any(phone in visit.user_agent.lower() for phone in _PHONES)


def _why_none_is_first(system: System | None, visit: Visit) -> str:
    if system:
        # Translators: `lanplay bundle` is a command, and stays as it is.
        return tr(
            "Your host has no package for {system}. They can make one with `lanplay bundle`, or "
            "add you as a guest on their own laptop.",
            system=system.title,
        )
    if _is_on_a_phone(visit):
        return tr(
            "lanplay needs a laptop. Open this address on one, or play as a guest on a friend's."
        )
    return tr("Choose your laptop's system.")


def _steps(package: Package, others: Sequence[Package]) -> Iterator[Html]:
    system = package.system
    label = tr("Download for {system}", system=system.title)
    button = tag("a", label, " ", _size(package), href=system.file_name, class_="button")
    download = [button]
    for other in others:
        if system.name == "macos-arm64" and other.system.family == "macos":
            advice = tr("Is it a Mac with an Intel processor, as most were until 2020?")
            download.append(tag("p", advice, " ", _link_to_steps(other.system, other.system.title)))
    insecure = tr(
        "Your browser may call it insecure, since it comes straight from another laptop. Choose to "
        "keep it."
    )
    download.append(_warning(insecure))
    start = [_how_to_start(system), *map(_warning, _warnings_at_the_start(system))]
    yield tag("ol", tag("li", download), tag("li", _how_to_unpack(system)), tag("li", start))


def _how_to_unpack(system: System) -> str:
    match system.family:
        case "windows":
            # Translators: use the system's own words.
            return tr("Right-click the file, and choose Extract All.")
        case "macos":
            return tr("Double-click the file, to unpack it.")
        case "linux":
            return tr("Right-click the file, and extract it.")


def _how_to_start(system: System) -> str:
    if system.family == "linux":
        return tr(
            "In the folder lanplay, right-click {file}, and run it as a program.",
            file=system.double_click,
        )
    return tr("In the folder lanplay, double-click {file}.", file=system.double_click)


def _warnings_at_the_start(system: System) -> Iterator[str]:
    match system.family:
        case "windows":
            # Translators: use the system's own words.
            yield tr(
                "Windows warns of an unknown publisher. Choose Run, or More info and then Run "
                "anyway. If Smart App Control blocks it, play as a guest on a friend's laptop."
            )
            yield tr("When the firewall asks about Python, allow private and public networks.")
        case "macos":
            # Translators: use the system's own words.
            yield tr(
                "macOS refuses at first, since Apple hasn't checked it. Go to System Settings > "
                "Privacy & Security, and choose Open Anyway. The line below is quicker."
            )
            yield tr("If macOS asks about incoming connections or the local network, allow that.")


def _in_a_terminal(package: Package, url: str) -> Iterator[Html]:
    yield tag("h2", tr("Or paste one line"))
    if package.system.family == "windows":
        how = tr("It does all three steps. Open PowerShell, paste it there, and press Enter.")
    else:
        how = tr("It does all three steps. Open Terminal, paste it there, and press Enter.")
    yield tag("p", how)
    yield tag("code", line_to_paste(package.system, url), translate="no")


# untranslated: commands of the shell
def line_to_paste(system: System, url: str) -> str:
    """Unlike a browser, curl doesn't mark the file, so the system has nothing to warn of."""
    source = f"{url}/{system.file_name}"
    if system.family == "windows":
        # PowerShell 5 has no &&, and a curl of its own. This way suits it and cmd alike.
        name = system.file_name
        return f'cmd /c "curl -fO {source} && tar xf {name} && lanplay\\{system.launcher}"'
    if "[" in source:
        # zsh would take an IPv6 address for a pattern.
        source = f"'{source}'"
    fetch = f"curl -f {source}"
    if system.family == "linux":
        # Ubuntu and Debian come with wget alone.
        fetch = f"({fetch} || wget -O- {source})"
    return f"{fetch} | tar xzf - && lanplay/{system.launcher}"


def _other_systems(packages: Sequence[Package], has_heading: bool) -> Iterator[Html]:
    if not packages:
        return
    if has_heading:
        yield tag("h2", tr("Other systems"))
    rows = []
    for package in packages:
        system = package.system
        download = tag("a", system.title, href=system.file_name)
        steps = _link_to_steps(system, tr("How to start it"))
        rows.append(tag("li", download, " ", _size(package), " · ", steps))
    yield tag("ul", rows)


def _on_trust() -> Iterator[Html]:
    yield tag("h2", tr("A word on trust"))
    text = tr(
        "Nobody can peek at your picks, but only if you can trust your copy of lanplay. Whoever "
        "gives you a program could have changed it, and so could someone else on this Wi-Fi. Take "
        "it only where you trust both, or bring a copy of your own."
    )
    yield tag("p", text)


def _on_licences() -> Html:
    """The GPL wants the way to the source to be given where the download is."""
    text = tr(
        "Parts of the download are under the GPL. Its file {file} has the licences, and says where "
        "the source is.",
        file="licences/README.txt",
    )
    return tag("p", text)


def _languages(system: System | None) -> Iterator[Html]:
    for code in codes():
        yield tag("a", own_name(code), href=_query(code, system), lang=code)


def _link_to_steps(system: System, label: str) -> Html:
    return tag("a", label, href=_query(spoken().code, system))


def _query(language: str, system: System | None) -> str:
    query = f"?lang={language}"
    if system:
        query += f"&system={system.name}"
    return query


def _size(package: Package) -> Html:
    """Nothing, if the file has gone. Its link then says so."""
    try:
        size = package.path.stat().st_size
    except OSError:
        return Html()
    megabytes = max(round(size / _BYTES_PER_MB), 1)
    return tag("small", tr("{size} MB", size=megabytes))


def _warning(text: str) -> Html:
    return tag("p", text, class_="warning")
