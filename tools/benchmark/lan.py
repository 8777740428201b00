"""Sealed networks to measure in. Nothing that is sent inside one can leave it.

Each laptop is a network namespace with no name, which lasts as long as the process that holds it.
Without root, all of them are made inside one user namespace.
"""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark import BenchmarkError

LOOPBACK = "127.0.0.1"
# It lives until its input closes, so it can't outlive the benchmark.
_HOLDER = ("sh", "-c", "echo ready; exec cat")
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
_PACKAGES = {"ip": "iproute2", "tc": "iproute2"}


@dataclass(frozen=True)
class Host:
    """A network namespace, named by the process that holds it."""

    holder: int
    address: str

    def command(self, argv: Sequence[object]) -> list[str]:
        """nsenter doesn't fork, so the program keeps its process id."""
        user = []
        if not _is_root():
            user = ["--user", "--preserve-credentials"]
        return [_tool("nsenter"), f"--target={self.holder}", *user, "--net", "--", *map(str, argv)]

    def ip(self, *lines: str) -> None:
        argv = self.command([_tool("ip"), "-batch", "-"])
        done = subprocess.run(argv, input="\n".join(lines) + "\n", capture_output=True, text=True)
        if done.returncode:
            raise BenchmarkError(f"Can't set up the network: {done.stderr.strip()}")

    def limit_rate(self, mbit_per_s: int) -> None:
        """Of all that it sends."""
        shape = f"qdisc add dev eth0 root tbf rate {mbit_per_s}mbit burst 16k latency 400ms"
        done = subprocess.run(self.command([_tool("tc"), *shape.split()]), capture_output=True)
        if done.returncode:
            raise BenchmarkError(f"Can't limit a link's rate: {done.stderr.decode().strip()}")


@contextlib.contextmanager
def loopback() -> Iterator[Host]:
    with contextlib.ExitStack() as stack:
        host = _new_host(stack, None, LOOPBACK)
        host.ip("link set lo up")
        yield host


@contextlib.contextmanager
def lan(laptops: int, one_way_ms: int = 0) -> Iterator[list[Host]]:
    """Laptops on one switch."""
    with contextlib.ExitStack() as stack:
        switch = _new_host(stack, None, "")
        switch.ip(*_bridge("br0"))
        hosts = [_new_host(stack, switch, f"10.77.0.{n + 1}") for n in range(laptops)]
        if one_way_ms:
            slow = [sys.executable, Path(__file__).with_name("slow_switch.py"), laptops, one_way_ms]
            _start_until_ready(stack, switch.command(slow), "open /dev/net/tun")
        for n, host in enumerate(hosts):
            if one_way_ms:
                switch.ip(f"link set tap{n} netns {host.holder} name eth0")
            else:
                veth = f"link add p{n} type veth peer name eth0 netns {host.holder}"
                switch.ip(veth, *_plug(f"p{n}", "br0"))
            host.ip(
                "link set lo up",
                f"link set eth0 address {_mac(n)} addrgenmode none",
                "link set eth0 up",
                f"address add {host.address}/24 brd + dev eth0",
                # Otherwise ARP would now and then add a round trip.
                *(
                    f"neighbour add {other.address} lladdr {_mac(m)} dev eth0 nud permanent"
                    for m, other in enumerate(hosts)
                    if other is not host
                ),
            )
        yield hosts


def _new_host(stack: contextlib.ExitStack, parent: Host | None, address: str) -> Host:
    if parent:
        argv = parent.command([_tool("unshare"), "--net", *_HOLDER])
    elif _is_root():
        argv = [_tool("unshare"), "--net", *_HOLDER]
    else:
        argv = [_tool("unshare"), "--user", "--map-root-user", "--net", *_HOLDER]
    return Host(_start_until_ready(stack, argv, "make a network namespace"), address)


def _start_until_ready(stack: contextlib.ExitStack, argv: list[str], purpose: str) -> int:
    pipe = subprocess.PIPE
    process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True)
    stack.enter_context(process)
    stack.callback(process.kill)
    assert process.stdout
    if (said := process.stdout.readline()) != "ready\n":
        raise BenchmarkError(f"Can't {purpose}: {said.strip()}")
    return process.pid


def _bridge(name: str) -> list[str]:
    made = f"link add {name} type bridge mcast_snooping 0"
    return [made, f"link set {name} addrgenmode none", f"link set {name} up"]


def _plug(port: str, bridge: str) -> list[str]:
    return [f"link set {port} addrgenmode none", f"link set {port} master {bridge} up"]


def _mac(n: int) -> str:
    return f"02:77:00:00:00:{n + 1:02x}"


def _is_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def _tool(name: str) -> str:
    if found := shutil.which(name, path=_PATH):
        return found
    raise BenchmarkError(f"This needs `{name}`: install {_PACKAGES.get(name, 'util-linux')}.")
