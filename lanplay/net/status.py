"""What the lobby shows about the network, in plain sentences. Pure."""

from dataclasses import dataclass

from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.net import limits
from lanplay.net.addresses import IP, Endpoint, NamedHost, Reach
from lanplay.net.handshake import Outcome
from lanplay.net.twins import Remedy, Twin
from lanplay.net.wire import Preamble


@dataclass(frozen=True)
class Status:
    """The network's state at one moment."""

    addresses: tuple[str, ...] = ()  # What a friend can type, best first.
    problems: tuple[str, ...] = ()
    other_versions: tuple[tuple[str, int], ...] = ()  # Address and link version.
    twin: Twin | None = None


class OtherVersions:
    """Each laptop is listed once, however many addresses and guests it has."""

    def __init__(self) -> None:
        self._met: dict[Preamble, tuple[IP, float]] = {}

    def add(self, preamble: Preamble, ip: IP, now: float) -> None:
        if preamble in self._met:
            known_ip, _ = self._met[preamble]
            self._met[preamble] = min(known_ip, ip, key=_obscurity), now
        elif len(self._met) < limits.MAX_OTHER_VERSIONS:
            self._met[preamble] = ip, now

    def current(self, now: float) -> tuple[tuple[str, int], ...]:
        self._met = {
            preamble: (ip, met_at)
            for preamble, (ip, met_at) in self._met.items()
            if now - met_at < limits.OTHER_VERSION_S
        }
        # Each guest has a preamble of their own, at the laptop's address.
        seats = ((str(ip), preamble.version) for preamble, (ip, _) in self._met.items())
        return tuple(dict.fromkeys(seats))


def _obscurity(ip: IP) -> tuple[bool, int]:
    """Lowest for the kind of address that a laptop's own lobby shows first."""
    return ip.is_link_local, ip.version


def interface_problem(reach: Reach) -> str | None:
    if not reach.locals:
        return tr(
            "This laptop doesn't have the address {address}. Check --interface.",
            address=str(reach.only),
        )
    if reach.only is None and reach.loopback_only:
        return tr("This laptop is on no network. Connect to the Wi-Fi; lanplay will notice.")
    return None


def listening_problem(error: OSError | None) -> str | None:
    if error:
        return tr("lanplay can't take connections ({cause}). Still trying.", cause=cause(error))
    return None


def port_problem(asked: int | None, taken: int) -> str | None:
    if asked and taken and asked != taken:
        return tr(
            "Port {asked} is busy or not allowed, so lanplay listens on port {taken}.",
            asked=asked,
            taken=taken,
        )
    return None


def join_problem(
    address: Endpoint | NamedHost, outcome: Outcome | None, reach: Reach
) -> str | None:
    if reach.confined if isinstance(address, NamedHost) else not reach.allows(address.ip):
        return tr(
            "{address} can't be reached from the interface {interface}.",
            address=str(address),
            interface=str(reach.only),
        )
    if outcome is Outcome.OURSELVES:
        return tr("{address} is this player's own address. Type a friend's.", address=str(address))
    if outcome is Outcome.FAILED:
        return tr("No answer from lanplay at {address} yet. Still trying.", address=str(address))
    return None


def about_twin(twin: Twin) -> str:
    remedy = {
        Remedy.WE_CHANGE: tr("So this one has taken a new key. You may want another name too."),
        Remedy.THEY_CHANGE: tr("That one takes a new key by itself."),
        Remedy.BOTH_PLAYING: tr(
            "Both are in a game, and the table can't tell them apart. Close one."
        ),
    }[twin.remedy]
    found = tr(
        "The laptop at {address} has a copy of your data folder, with its key.",
        address=str(twin.host),
    )
    return f"{found} {remedy}"
