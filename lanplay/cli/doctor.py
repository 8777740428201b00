"""`lanplay doctor`: why laptops can't see each other, with measurements kept apart from guesses."""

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
    address = None if peer is None else parse_address(peer)
    check_port(port)
    reach = scan(parse_interface(interface))
    findings = trio.run(_examine, reach, port or DEFAULT_PORT, address)
    healthy = all(finding.level != "problem" for finding in findings)
    if as_json:
        report = {"event": "doctor", "ok": healthy, "system": this_system()}
        print(json.dumps(report | {"findings": [asdict(finding) for finding in findings]}))
    else:
        print(_render(findings))
    return 0 if healthy else 1


async def _examine(reach: Reach, port: int, peer: Endpoint | NamedHost | None) -> list[Finding]:
    findings = _check_interfaces(reach)
    if not reach.locals:
        return findings
    findings.append(await _check_port(reach, port))
    adverts, problem = await probes.browse(reach)
    findings += _check_multicast(reach, problem)
    own_ips = {local.ip for local in reach.locals}
    others = [a for a in adverts if reach.confined or a.endpoints[0].ip not in own_ips]
    if not others:
        findings.append(Finding("players", "note", tr("Heard no lanplay on another laptop.")))
    players = await _check_players(others, reach)
    asked = [_judge("peer", peer, await probes.knock(peer, reach))] if peer else []
    return (
        findings
        + _check_twins(others, reach)
        + players
        + asked
        + _guesses(reach, port, players, asked)
    )


def _check_interfaces(reach: Reach) -> list[Finding]:
    if problem := interface_problem(reach):
        return [Finding("interfaces", "problem", problem)]
    texts = (
        tr("{adapter} has the address {address}.", adapter=local.adapter, address=str(local.subnet))
        for local in reach.locals
    )
    return [Finding("interfaces", "ok", text) for text in texts]


async def _check_port(reach: Reach, port: int) -> Finding:
    if (error := await probes.listening_error(port, reach)) is None:
        return Finding("port", "ok", tr("Can listen on TCP port {port}.", port=port))
    here = Endpoint(reach.only or parse_ip("127.0.0.1"), port)
    if (await probes.knock(here, reach)).version is not None:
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
    if working:
        text = tr("Can send multicast on {adapters}.", adapters=", ".join(working))
        findings.append(Finding("multicast", "ok", text))
    for local, error in errors.items():
        if error and not local.virtual:
            text = tr(
                "Can't send multicast from {address} on {adapter}: {cause}.",
                address=str(local.ip),
                adapter=local.adapter,
                cause=cause(error),
            )
            findings.append(Finding("multicast", "note" if working else "problem", text))
    return findings


def _check_twins(adverts: list[Advert], reach: Reach) -> list[Finding]:
    seed, own_ips = stored_seed(), {local.ip for local in reach.locals}
    key = seed and Identity(seed).key
    hosts = (a.endpoints[0].ip for a in adverts if a.key == key)
    return [
        Finding(
            "twin",
            "problem",
            tr(
                "The laptop at {address} has this laptop's key, as after copying a data folder. "
                "Start lanplay on both, outside a game, and one of them takes a new key.",
                address=str(host),
            ),
        )
        for host in hosts
        if host not in own_ips
    ]


async def _check_players(adverts: list[Advert], reach: Reach) -> list[Finding]:
    findings = []

    async def check(advert: Advert) -> None:
        failures = []
        for endpoint in advert.endpoints:
            knock = await probes.knock(endpoint, reach)
            if knock.version is not None:
                findings.append(_judge("players", endpoint, knock))
                return
            failures.append(_judge("players", endpoint, knock))
        findings.append(failures[0])

    async with trio.open_nursery() as nursery:
        for advert in adverts:
            nursery.start_soon(check, advert)
    return sorted(findings, key=lambda finding: finding.text)


def _judge(check: str, address: Endpoint | NamedHost, knock: probes.Knock) -> Finding:
    heard = [tr("Heard a player over mDNS.")] if check == "players" else []
    is_sound = knock.version == LINK_VERSION and not knock.loses_large_packets
    text = " ".join([*heard, _about_knock(str(address), knock)])
    return Finding(check, "ok" if is_sound else "problem", text)


def _about_knock(address: str, knock: probes.Knock) -> str:
    if knock.version == LINK_VERSION and not knock.loses_large_packets:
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
        advice = (
            tr("Upgrade lanplay on that laptop.")
            if knock.version < LINK_VERSION
            else tr("Upgrade lanplay on this laptop.")
        )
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
    reach: Reach, port: int, players: list[Finding], asked: list[Finding]
) -> list[Finding]:
    tried = players + asked
    if players and all(finding.level == "ok" for finding in tried):
        return []
    guesses = {}
    if not players and any(finding.level == "ok" for finding in asked):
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
    if virtual := dict.fromkeys(local.adapter for local in reach.locals if local.virtual):
        guesses["vpn"] = tr(
            "These look like VPNs or virtual networks: {adapters}. A VPN can block "
            "the local network: allow LAN traffic in its settings, or disconnect it.",
            adapters=", ".join(virtual),
        )
    return [Finding(check, "note", text, "guessed") for check, text in guesses.items()]


def _render(findings: list[Finding]) -> str:
    labels = {
        "ok": tr_as("the doctor's finding", "ok"),
        "note": tr_as("the doctor's finding", "note"),
        "problem": tr_as("the doctor's finding", "problem"),
    }
    margin = max(map(len, labels.values())) + 4
    sections = []
    for basis, title in (("measured", tr("Measured:")), ("guessed", tr("Guessed, not measured:"))):
        lines = [
            textwrap.fill(
                harmless(finding.text),
                _WIDTH,
                initial_indent=f"  {labels[finding.level]}".ljust(margin),
                subsequent_indent=" " * margin,
                break_on_hyphens=False,
            )
            for finding in findings
            if finding.basis == basis
        ]
        if lines:
            sections.append("\n".join([title, *lines]))
    return "\n\n".join(sections)
