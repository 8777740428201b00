"""Sealed networks to measure in. Nothing that is sent inside one can leave it."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark import BenchmarkError

LOOPBACK = "127.0.0.1"
# It lives until its input closes, so it can't outlive the benchmark.
_HOLDER = ("sh", "-c", "echo ready; exec cat")
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
_PACKAGES = {"ip": "iproute2", "vde_switch": "vde-switch", "wirefilter": "vde-wirefilter"}


@dataclass(frozen=True)
class Host:
    """A network namespace, named by the process that holds it."""

    holder: int
    address: str

    def command(self, argv: Sequence[object]) -> list[str]:
        """nsenter doesn't fork, so the program keeps its process id."""
        user = [] if _is_root() else ["--user", "--preserve-credentials"]
        return [_tool("nsenter"), f"--target={self.holder}", *user, "--net", "--", *map(str, argv)]

    def ip(self, *lines: str) -> None:
        argv = self.command([_tool("ip"), "-batch", "-"])
        done = subprocess.run(argv, input="\n".join(lines) + "\n", capture_output=True, text=True)
        if done.returncode:
            raise BenchmarkError(f"Can't set up the network: {done.stderr.strip()}")

    def sent_bytes(self) -> int:
        """With every header and acknowledgement."""
        rows = Path(f"/proc/{self.holder}/net/dev").read_text().splitlines()[2:]
        return sum(int(row.partition(":")[2].split()[8]) for row in rows)


@contextlib.contextmanager
def loopback() -> Iterator[Host]:
    with contextlib.ExitStack() as stack:
        host = _new_host(stack, None, LOOPBACK)
        host.ip("link set lo up")
        yield host


@contextlib.contextmanager
def lan(laptops: int, one_way_ms: int = 0) -> Iterator[list[Host]]:
    """Laptops on one switch. A packet crosses two links, and each adds half of the delay."""
    with contextlib.ExitStack() as stack:
        switch = _new_host(stack, None, "")
        switch.ip(*_bridge("br0"))
        hosts = [_new_host(stack, switch, f"10.77.0.{n + 1}") for n in range(laptops)]
        for n, host in enumerate(hosts):
            bridge = _delay(stack, switch, n, one_way_ms / 2) if one_way_ms else "br0"
            switch.ip(
                f"link add p{n} type veth peer name eth0 netns {host.holder}",
                *_plug(f"p{n}", bridge),
            )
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


def _delay(stack: contextlib.ExitStack, switch: Host, n: int, link_ms: float) -> str:
    """A bridge that is this far from br0. wirefilter, unlike netem, needs no kernel module."""
    near, far, bridge = f"near{n}", f"far{n}", f"slow{n}"
    taps = (f"tuntap add {tap} mode tap" for tap in (near, far))
    switch.ip(*_bridge(bridge), *taps, *_plug(near, bridge), *_plug(far, "br0"))
    hub = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "hub"
    _start(stack, switch.command([_tool("vde_switch"), "--hub", "--tap", near, "--sock", hub]))
    for _ in range(500):
        if (hub / "ctl").exists():
            break
        time.sleep(0.01)
    else:
        raise BenchmarkError("vde_switch didn't start. It needs access to /dev/net/tun.")
    wire = [_tool("wirefilter"), "-v", f"{hub}:tap://{far}", "-d", f"{link_ms:g}"]
    _start(stack, switch.command(wire))
    return bridge


def _new_host(stack: contextlib.ExitStack, parent: Host | None, address: str) -> Host:
    user = [] if parent or _is_root() else ["--user", "--map-root-user"]
    argv = [_tool("unshare"), *user, "--net", *_HOLDER]
    holder = _start(stack, parent.command(argv) if parent else argv)
    assert holder.stdout
    if (said := holder.stdout.readline()) != "ready\n":
        raise BenchmarkError(f"Can't make a network namespace: {said.strip()}")
    return Host(holder.pid, address)


def _start(stack: contextlib.ExitStack, argv: list[str]) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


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
