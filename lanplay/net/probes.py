"""Single measurements for `lanplay doctor`. None of them shows up at anyone's table."""

import contextlib
import socket
from typing import NamedTuple

import trio

from lanplay.i18n.sentences import tr
from lanplay.net.addresses import Endpoint, Local, NamedHost, Reach
from lanplay.net.adverts import QUESTION, Advert
from lanplay.net.connection import Connection, connect
from lanplay.net.dialler import look_up
from lanplay.net.discovery import Discovery, Plan
from lanplay.net.errors import BadFrame, ConnectionLost
from lanplay.net.interfaces import family_of, socket_address
from lanplay.net.limits import CONNECT_S, MAX_LINKS
from lanplay.net.listening import listen

# Long enough for two questions and their answers, which may be held back for a second.
BROWSE_S = 2.5
# Windows reports a closed port only after it has been refused five times, half a second apart.
KNOCK_S = 3.5
# Time for a lost packet to be sent again, and less than lanplay gives a silent caller.
_LARGE_PACKET_S = 2.5
_LARGE_BYTES = 3000


class Knock(NamedTuple):
    """With no error and no version, something answered that isn't lanplay."""

    version: int | None = None
    error: OSError | None = None
    loses_large_packets: bool = False


async def knock(address: Endpoint | NamedHost, reach: Reach) -> Knock:
    """The best result among the routes to `address`."""
    if isinstance(address, Endpoint):
        routes = [(address, scope) for scope in reach.scopes(address.ip)]
    else:
        routes = [] if reach.confined else await look_up(address)
    best = Knock(error=OSError(tr("it has no address that this laptop can use")))
    for endpoint, scope in routes:
        result = await _knock_once(endpoint, scope, reach)
        if result.version is not None:
            return result
        if best.error is not None:
            best = result
    return best


async def _knock_once(endpoint: Endpoint, scope: int, reach: Reach) -> Knock:
    try:
        connection = await connect(endpoint, scope, reach, KNOCK_S)
    except OSError as error:
        return Knock(error=error)
    try:
        with trio.move_on_after(CONNECT_S) as waiting:
            version = (await connection.receive_preamble()).version
        if not waiting.cancelled_caught:
            return Knock(version, loses_large_packets=await _loses_large_packets(connection))
    except (BadFrame, ConnectionLost):
        pass
    finally:
        connection.close()
    return Knock()


async def _loses_large_packets(connection: Connection) -> bool:
    """lanplay hangs up at the first wrong byte. If it doesn't, that byte's packet never came."""
    with trio.move_on_after(_LARGE_PACKET_S) as waiting, contextlib.suppress(ConnectionLost):
        await connection.send(bytes(_LARGE_BYTES))
        await connection.receive()
    return waiting.cancelled_caught


async def listening_error(port: int, reach: Reach) -> OSError | None:
    try:
        for listener in await listen(port, reach):
            await listener.aclose()
    except OSError as error:
        return error
    return None


def multicast_error(local: Local) -> OSError | None:
    """zeroconf keeps such errors to itself, and on macOS they show a refused permission."""
    try:
        with socket.socket(family_of(local.ip), socket.SOCK_DGRAM) as sock:
            sock.bind(socket_address(local.ip, 0, local.scope))
            if local.ip.version == 4:
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, local.ip.packed)
                sock.sendto(QUESTION, ("224.0.0.251", 5353))
            else:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, local.index)
                sock.sendto(QUESTION, ("ff02::fb", 5353, 0, local.index))
    except OSError as error:
        return error
    return None


async def browse(reach: Reach) -> tuple[list[Advert], str | None]:
    """The players heard over mDNS, and what kept us from listening, if anything did."""
    # A twin's advert mustn't be taken for this laptop's own.
    heard: dict[tuple[bytes, bool], Advert] = {}
    own_ips = {local.ip for local in reach.locals}

    def found(adverts: list[Advert]) -> None:
        for advert in adverts:
            endpoints = tuple(e for e in advert.endpoints if reach.believes(e.ip))
            if endpoints and len(heard) < MAX_LINKS:
                heard[advert.key, endpoints[0].ip in own_ips] = advert._replace(endpoints=endpoints)

    discovery = Discovery(None, found, lambda: None)
    discovery.steer(Plan(reach, 0), seeking=True)
    with trio.move_on_after(BROWSE_S):
        await discovery.run()
    return list(heard.values()), discovery.problem
