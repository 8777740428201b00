"""Neighbours on port 5353, for a test's own LAN: see the roles at the end."""

import json
import random
import socket
import sys
import time

from zeroconf import (
    DNSAddress,
    DNSIncoming,
    DNSOutgoing,
    DNSPointer,
    DNSService,
    DNSText,
    ServiceInfo,
    Zeroconf,
)

from lanplay.net.adverts import QUESTION, SERVICE_TYPE

GROUP = "224.0.0.251", 5353


def encode_txt(key: bytes) -> bytes:
    return b"\3v=2\x42k=" + key.hex().encode()


def advert(name: str, txt: bytes, address: str, port: int) -> bytes:
    packet, instance, host = DNSOutgoing(0x8400), f"{name}.{SERVICE_TYPE}", f"{name}.local."
    packet.add_answer_at_time(DNSPointer(SERVICE_TYPE, 12, 1, 120, instance), 0)
    packet.add_answer_at_time(DNSService(instance, 33, 1, 120, 0, 0, port, host), 0)
    packet.add_answer_at_time(DNSText(instance, 16, 1, 120, txt), 0)
    packet.add_answer_at_time(DNSAddress(host, 1, 1, 120, socket.inet_aton(address)), 0)
    return packet.packets()[0]


def babble(address: str, victim: bytes) -> None:
    """Invented players, lies about a real one, and malformed, cut and repeated records."""
    dice = random.Random(1)
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(address))
        for n in range(300):
            invented = advert(f"a{n}", encode_txt(dice.randbytes(32)), address, 1000 + n)
            for packet in (
                invented,
                invented,
                invented[: dice.randrange(len(invented))],
                invented[:12] + dice.randbytes(80),
                advert(f"\x1b[2J{n}", dice.randbytes(70), address, 9),
                advert(f"b{n}", encode_txt(victim), address, 9),
            ):
                sock.sendto(packet, GROUP)
            time.sleep(0.002)


def group_socket(address: str) -> socket.socket:
    sock, own = socket.socket(type=socket.SOCK_DGRAM), socket.inet_aton(address)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    sock.bind(("", 5353))
    sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
    sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP[0]) + own)
    print("ready", flush=True)
    return sock


def overhear(address: str, questions: int) -> None:
    """Prints, for each packet up to that many questions, the IPv4 addresses in it or "?"."""
    with group_socket(address) as sock:
        while questions:
            packet = DNSIncoming(sock.recv(9000))
            questions -= packet.is_query()
            found = [r.address for r in packet.answers() if isinstance(r, DNSAddress)]
            ips = [socket.inet_ntoa(ip) for ip in found if len(ip) == 4]
            print(json.dumps("?" if packet.is_query() else ips), flush=True)


def reflect(address: str, key: bytes, target: str) -> None:
    """Like a reflector's cache: it gives a player's name alone, and the rest only when asked."""
    name = DNSOutgoing(0x8400)
    name.add_answer_at_time(DNSPointer(SERVICE_TYPE, 12, 1, 120, f"far.{SERVICE_TYPE}"), 0)
    with group_socket(address) as sock:
        for _ in range(100):
            asked = {question.name for question in DNSIncoming(sock.recv(9000)).questions}
            if f"far.{SERVICE_TYPE}" in asked:
                sock.sendto(advert("far", encode_txt(key), target, 24816), GROUP)
                return
            if SERVICE_TYPE in asked:
                sock.sendto(name.packets()[0], GROUP)


def stay() -> None:
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    role, address = sys.argv[1:3]
    if role == "babble":
        babble(address, bytes.fromhex(sys.argv[3]))
    elif role == "overhear":
        overhear(address, int(sys.argv[3]))
    elif role == "reflect":
        reflect(address, bytes.fromhex(sys.argv[3]), sys.argv[4])
    elif role == "ask":
        # A question from a port other than 5353 asks for an answer by unicast.
        # Its id keeps it from passing for a repeat of the players' own.
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            sock.sendto(b"id" + QUESTION[2:], (sys.argv[3], 5353))
    elif role == "hold":
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as sock:
            sock.bind(("::", 5353))
            stay()
    else:
        with Zeroconf(interfaces=[address]) as zeroconf:
            name = "printer._ipp._tcp.local."
            printer = ServiceInfo("_ipp._tcp.local.", name, 631, parsed_addresses=[address])
            zeroconf.register_service(printer, cooperating_responders=True)
            stay()
