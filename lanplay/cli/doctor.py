"""`lanplay doctor`: why laptops can't see each other.

It tries what a game needs, in order: an address, the port, multicast, and a connection to each
lanplay that it hears of and to the friend's address, if one was given. Each try gives a `Finding`.

Much can't be measured from one laptop, such as a friend's firewall or a router that keeps its
clients apart. So the report ends with guesses, chosen by what failed. They are kept apart from the
measurements, and never make the doctor fail.
"""

import json
import textwrap
from dataclasses import asdict, dataclass
from typing import Literal

import trio

from lanplay.i18n.sentences import tr, tr_as
from lanplay.i18n.system_errors import cause
from lanplay.net import probes
from lanplay.net.addresses import (
    Endpoint,
    NamedHost,
    Reach,
    check_port,
    parse_address,
    parse_interface,
    parse_ip,
)
from lanplay.net.adverts import Advert
from lanplay.net.advice import firewall_advice, this_system
from lanplay.net.interfaces import scan
from lanplay.net.limits import DEFAULT_PORT
from lanplay.net.status import interface_problem
from lanplay.net.wire import LINK_VERSION
from lanplay.storage.home import stored_seed
from lanplay.text import harmless
from lanplay_protocol.crypto import Identity

_WIDTH = 79

Level = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report."""

    check: str
    level: Level
    text: str
    basis: Literal["measured", "guessed"] = "measured"


def run(peer: str | None, interface: str | None, port: int | None, as_json: bool) -> int:
    """Returns 1 if it measured a problem, else 0. Raises LanplayError for a malformed flag."""
    address = None
    if peer is not None:
        address = parse_address(peer)
    check_port(port)
    reach = scan(parse_interface(interface))
    findings = trio.run(_examine, reach, port or DEFAULT_PORT, address)
    is_healthy = all(finding.level != "problem" for finding in findings)
    if as_json:
        report = {
            "event": "doctor",
            "ok": is_healthy,
            "system": this_system(),
            "findings": [asdict(finding) for finding in findings],
        }
        print(json.dumps(report))
    else:
        print(_render(findings))
    return 0 if is_healthy else 1


async def _examine(reach: Reach, port: int, peer: Endpoint | NamedHost | None) -> list[Finding]:
    findings = _check_interfaces(reach)
    if not reach.locals:
        return findings
    findings.append(await _check_port(reach, port))
    adverts, listening_problem = await probes.browse(reach)
    findings += _check_multicast(reach, listening_problem)

    # Confined to one address, as on loopback, the other players share it with us.
    others = [advert for advert in adverts if reach.confined or not _is_from_here(advert, reach)]
    if not others:
        findings.append(Finding("players", "note", tr("Heard no lanplay on another laptop.")))
    findings += _check_twins(others, reach)
    about_players = await _check_players(others, reach)
    findings += about_players

    about_peer = None
    if peer:
        knock = await probes.knock(peer, reach)
        about_peer = Finding("peer", _level_of(knock), _about_knock(str(peer), knock))
        findings.append(about_peer)
    return findings + _guesses(reach, port, about_players, about_peer)


def _is_from_here(advert: Advert, reach: Reach) -> bool:
    return any(local.ip == advert.endpoints[0].ip for local in reach.locals)


def _check_interfaces(reach: Reach) -> list[Finding]:
    if problem := interface_problem(reach):
        return [Finding("interfaces", "problem", problem)]
    texts = (
        tr("{adapter} has the address {address}.", adapter=local.adapter, address=str(local.subnet))
        for local in reach.locals
    )
    return [Finding("interfaces", "ok", text) for text in texts]


async def _check_port(reach: Reach, port: int) -> Finding:
    error = await probes.listening_error(port, reach)
    if error is None:
        return Finding("port", "ok", tr("Can listen on TCP port {port}.", port=port))
    here = Endpoint(reach.only or parse_ip("127.0.0.1"), port)
    knock = await probes.knock(here, reach)
    if knock.version is not None:
        return Finding("port", "ok", tr("lanplay is running here, on TCP port {port}.", port=port))
    text = tr(
        "Can't listen on TCP port {port} ({cause}). lanplay will take another, "
        "and its lobby shows which.",
        port=port,
        cause=cause(error),
    )
    return Finding("port", "note", text)


def _check_multicast(reach: Reach, listening_problem: str | None) -> list[Finding]:
    if listening_problem:
        findings = [Finding("multicast", "problem", listening_problem)]
    else:
        findings = [Finding("multicast", "ok", tr("Can listen for mDNS on UDP port 5353."))]
    errors = {local: probes.multicast_error(local) for local in reach.locals}
    working = dict.fromkeys(local.adapter for local, error in errors.items() if error is None)
    level_of_a_failure: Level = "problem"
    if working:
        text = tr("Can send multicast on {adapters}.", adapters=", ".join(working))
        findings.append(Finding("multicast", "ok", text))
        # One adapter that works is enough to play.
        level_of_a_failure = "note"
    for local, error in errors.items():
        if error and not local.virtual:
            text = tr(
                "Can't send multicast from {address} on {adapter}: {cause}.",
                address=str(local.ip),
                adapter=local.adapter,
                cause=cause(error),
            )
            findings.append(Finding("multicast", level_of_a_failure, text))
    return findings


def _check_twins(adverts: list[Advert], reach: Reach) -> list[Finding]:
    """A twin is another laptop that has this one's key."""
    seed = stored_seed()
    if not seed:
        return []
    own_key = Identity(seed).key
    findings = []
    for advert in adverts:
        if advert.key == own_key and not _is_from_here(advert, reach):
            text = tr(
                "The laptop at {address} has this laptop's key, as after copying a data folder. "
                "Start lanplay on both, outside a game, and one of them takes a new key.",
                address=str(advert.endpoints[0].ip),
            )
            findings.append(Finding("twin", "problem", text))
    return findings


async def _check_players(adverts: list[Advert], reach: Reach) -> list[Finding]:
    findings = []

    async def check(advert: Advert) -> None:
        endpoint, knock = await _knock_until_answered(advert, reach)
        text = tr("Heard a player over mDNS.") + " " + _about_knock(str(endpoint), knock)
        findings.append(Finding("players", _level_of(knock), text))

    async with trio.open_nursery() as nursery:
        for advert in adverts:
            nursery.start_soon(check, advert)
    return sorted(findings, key=lambda finding: finding.text)


async def _knock_until_answered(advert: Advert, reach: Reach) -> tuple[Endpoint, probes.Knock]:
    """The first of a player's addresses at which lanplay answers, or else the first of all."""
    failures = []
    for endpoint in advert.endpoints:
        knock = await probes.knock(endpoint, reach)
        if knock.version is not None:
            return endpoint, knock
        failures.append((endpoint, knock))
    return failures[0]


def _level_of(knock: probes.Knock) -> Level:
    can_play = knock.version == LINK_VERSION and not knock.loses_large_packets
    if can_play:
        return "ok"
    return "problem"


def _about_knock(address: str, knock: probes.Knock) -> str:
    if _level_of(knock) == "ok":
        return tr("lanplay answers at {address}.", address=address)
    if knock.version == LINK_VERSION:
        return tr(
            "lanplay answers at {address}, but large packets to it are being lost, so decks and "
            "games will stall. Turn off any VPN, or use a phone's hotspot.",
            address=address,
        )
    if knock.version is not None:
        versions = tr(
            "lanplay at {address} speaks protocol version {theirs}, and this one {ours}.",
            address=address,
            theirs=knock.version,
            ours=LINK_VERSION,
        )
        if knock.version < LINK_VERSION:
            advice = tr("Upgrade lanplay on that laptop.")
        else:
            advice = tr("Upgrade lanplay on this laptop.")
        return f"{versions} {advice}"
    if knock.error is None:
        return tr(
            "Something that isn't lanplay answers at {address}. Check the port.", address=address
        )
    if isinstance(knock.error, ConnectionRefusedError):
        return tr(
            "{address} refuses the connection. Is lanplay running there, on that port?",
            address=address,
        )
    return tr("Can't connect to {address}: {cause}.", address=address, cause=cause(knock.error))


def _guesses(
    reach: Reach, port: int, about_players: list[Finding], about_peer: Finding | None
) -> list[Finding]:
    tried = list(about_players)
    if about_peer:
        tried.append(about_peer)
    mdns_works = bool(about_players)
    all_answered = all(finding.level == "ok" for finding in tried)
    if mdns_works and all_answered:
        return []
    guesses = {}
    only_mdns_fails = about_peer is not None and all_answered
    if only_mdns_fails:
        guesses["multicast"] = tr("The router or a firewall drops multicast. Use --join.")
    else:
        if not tried:
            guesses["players"] = tr(
                "Perhaps nobody else has started lanplay. Start it on a friend's laptop, "
                "and give the doctor the address that their lobby shows."
            )
        guesses["isolation"] = tr(
            "The laptops may be on different networks, or on a guest Wi-Fi that keeps its "
            "clients apart. A phone's hotspot usually works, and needs no internet."
        )
    guesses["firewall"] = firewall_advice(port)
    virtual = dict.fromkeys(local.adapter for local in reach.locals if local.virtual)
    if virtual:
        guesses["vpn"] = tr(
            "These look like VPNs or virtual networks: {adapters}. A VPN can block "
            "the local network: allow LAN traffic in its settings, or disconnect it.",
            adapters=", ".join(virtual),
        )
    return [Finding(check, "note", text, "guessed") for check, text in guesses.items()]


def _render(findings: list[Finding]) -> str:
    titles = {"measured": tr("Measured:"), "guessed": tr("Guessed, not measured:")}
    sections = []
    for basis, title in titles.items():
        paragraphs = [_paragraph(finding) for finding in findings if finding.basis == basis]
        if paragraphs:
            sections.append("\n".join([title, *paragraphs]))
    return "\n\n".join(sections)


def _paragraph(finding: Finding) -> str:
    """The finding's level in the margin, and its text beside that."""
    labels = {
        "ok": tr_as("the doctor's finding", "ok"),
        "note": tr_as("the doctor's finding", "note"),
        "problem": tr_as("the doctor's finding", "problem"),
    }
    margin = max(len(label) for label in labels.values()) + 4
    return textwrap.fill(
        harmless(finding.text),
        _WIDTH,
        initial_indent=f"  {labels[finding.level]}".ljust(margin),
        subsequent_indent=" " * margin,
        break_on_hyphens=False,
    )
