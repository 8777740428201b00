"""Announcing and browsing with zeroconf. Imported and run only in the discovery thread."""

import os
import time
from collections.abc import Callable, Sequence
from typing import Any

# zeroconf offers its record classes here, but leaves them out of `__all__`.
from zeroconf import (  # type: ignore[attr-defined]
    DNSAddress,
    DNSOutgoing,
    DNSQuestion,
    DNSRecord,
    DNSService,
    DNSText,
    RecordUpdate,
    RecordUpdateListener,
    ServiceInfo,
    Zeroconf,
)
from zeroconf.asyncio import AsyncZeroconf

from lanplay.net.addresses import Reach, parse_ip
from lanplay.net.adverts import SERVICE_TYPE, Advert, encode_txt, parse_advert
from lanplay.net.errors import BadFrame
from lanplay.net.limits import MDNS_RESPONSES_PER_S
from lanplay.net.pacing import Budget, log

_TYPE_PTR = 12
_CLASS_IN = 1
_MAX_ADVERTS_PER_PACKET = 16


def question() -> DNSOutgoing:
    """Asks for answers by multicast: a unicast one reaches only one of the users of port 5353."""
    packet = DNSOutgoing(0)
    packet.add_question(DNSQuestion(SERVICE_TYPE, _TYPE_PTR, _CLASS_IN))
    return packet


def adverts_in(records: Sequence[DNSRecord]) -> list[Advert]:
    """The complete, well-formed adverts among the records of one packet."""
    live = [record for record in records if record.ttl]
    services = [r for r in live if isinstance(r, DNSService) and r.key.endswith(f".{SERVICE_TYPE}")]
    texts = {record.key: record.text for record in live if isinstance(record, DNSText)}
    adverts = []
    for service in services[:_MAX_ADVERTS_PER_PACKET]:
        ips = [r.address for r in live if isinstance(r, DNSAddress) and r.key == service.server_key]
        try:
            adverts.append(
                parse_advert(service.key, texts.get(service.key, b""), service.port, ips)
            )
        except BadFrame as error:
            log("ignored %s", error)
    return adverts


def service_for(key: bytes, port: int, reach: Reach) -> ServiceInfo:
    """A random name needs no probing for conflicts, and no cache holds old records for it."""
    name = f"lanplay-{os.urandom(8).hex()}"
    return ServiceInfo(
        SERVICE_TYPE,
        f"{name}.{SERVICE_TYPE}",
        port=port,
        properties=encode_txt(key),
        server=f"{name}.local.",
        addresses=[endpoint.ip.packed for endpoint in reach.endpoints(port)],
        other_ttl=120,
    )


class _ConfinedZeroconf(Zeroconf):
    """zeroconf hears every interface, whichever it was given, and answers some by unicast."""

    reach: Reach

    def async_send(
        self, out: DNSOutgoing, addr: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if addr is None or self.reach.believes(parse_ip(addr)):
            super().async_send(out, addr, *args, **kwargs)


class Responder(RecordUpdateListener):
    """mDNS over one IP version. macOS can't join IPv4 groups on a socket that serves both."""

    def __init__(
        self,
        reach: Reach,
        ip_version: int,
        service: ServiceInfo | None,
        found: Callable[[Advert], None],
    ) -> None:
        """Raises OSError or RuntimeError if the sockets can't be opened."""
        super().__init__()
        # One address for each adapter, the best: more would only repeat every packet.
        worst_first = (local for local in reversed(reach.locals) if local.ip.version == ip_version)
        interfaces = {local.adapter: str(local.ip) for local in worst_first}
        self._zeroconf = _ConfinedZeroconf(interfaces=list(interfaces.values()))
        self._zeroconf.reach = reach
        self.ip_version = ip_version
        self._service = service
        self._own_records: set[DNSRecord] = set()
        if service:
            self._own_records.update(
                (service.dns_pointer(), service.dns_service(), service.dns_text()),
                service.get_address_and_nsec_records(),
            )
        self._found = found
        self._heard: list[DNSRecord] = []
        self._budget = Budget(MDNS_RESPONSES_PER_S, MDNS_RESPONSES_PER_S)

    async def start(self) -> None:
        self._zeroconf.async_add_listener(self, None)
        await self._zeroconf.async_wait_for_start()
        if not self._zeroconf.engine.senders:
            raise OSError("no interface can multicast")
        if self._service:
            self._zeroconf.registry.async_add(self._service)

    def announce(self) -> None:
        if self._service:
            self._zeroconf.async_send(
                self._zeroconf.generate_service_broadcast(self._service, None)
            )

    def ask(self) -> None:
        self._zeroconf.async_send(question())

    async def close(self) -> None:
        # One goodbye, where zeroconf would spend a quarter of a second on three.
        if goodbye := self._zeroconf.generate_unregister_all_services():
            self._zeroconf.async_send(goodbye)
        await AsyncZeroconf(zc=self._zeroconf).async_close()

    def async_update_records(self, zc: Zeroconf, now: float, records: list[RecordUpdate]) -> None:
        self._heard = [update.new for update in records if not update.new.is_expired(now)]

    def async_update_records_complete(self) -> None:
        # Our own records stay cached: that is how zeroconf limits the rate of its answers.
        others = [record for record in self._heard if record not in self._own_records]
        self._heard = []
        for advert in adverts_in(others):
            self._found(advert)
        # Nothing reads the rest again, and a flood could grow the cache to 90 MiB.
        cache = self._zeroconf.cache
        for record in others:
            if cached := cache.get(record):
                cache.async_remove_records([cached])
        if debt_s := self._budget.spend(1, time.monotonic()):
            time.sleep(debt_s)  # Blocks on purpose: the system drops the excess, and play goes on.
