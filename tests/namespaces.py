"""A sealed, throw-away LAN of Linux network namespaces, with faults to inject.

Laptop i has eth0 at 10.77.0.i/24 and fe80::i, and no default route. The namespaces have no
names: each is held by a process of ours, so any number of LANs can exist at once.
"""

import contextlib
import functools
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

_TOOLS = ("unshare", "nsenter", "ip", "tc", "nft")
# It lives until its input closes, so it can't outlive the tests.
_HOLDER = ["sh", "-c", "echo ready; exec cat"]
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])


def require_namespaces() -> None:
    """Skip where a LAN can't be made. In CI that is a failure, so that no test goes unrun."""
    if reason := _why_no_namespaces():
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)


@functools.cache
def _why_no_namespaces() -> str | None:
    if sys.platform != "linux":
        return "network namespaces need Linux"
    if missing := [name for name in _TOOLS if not shutil.which(name, path=_PATH)]:
        return f"needs {', '.join(missing)} (util-linux, iproute2, nftables)"
    try:
        with Lan(1) as lan:
            lan.lose(1)
    except RuntimeError as error:
        return f"can't make network namespaces: {error}"
    return None


def tool(name: str) -> str:
    return shutil.which(name, path=_PATH) or name


class Lan:
    """Laptops are numbered from 1. Faults add up until `heal`."""

    def __init__(self, laptops: int) -> None:
        self._laptops = range(1, laptops + 1)
        self._holders: list[subprocess.Popen] = []  # The switch, then each laptop.
        self._hosts = {i: i for i in self._laptops}
        self._spare_hosts = itertools.cycle(range(101, 255))
        self._faults: dict[object, list[str]] = {}

    def __enter__(self) -> "Lan":
        try:
            self._build()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._kill_residents()
        for holder in self._holders:
            holder.communicate()

    def command(self, i: int, argv: list) -> list[str]:
        """`argv` as run on laptop i. nsenter doesn't fork, so a signal reaches the program."""
        user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
        target = f"--target={self._holders[i].pid}"
        return [tool("nsenter"), target, *user, "--net", "--", *map(str, argv)]

    def namespaces(self, i: int) -> list[str]:
        """The files of those that a process enters, in this order, to be on laptop i."""
        kinds = ["net"] if os.geteuid() == 0 else ["user", "net"]
        return [f"/proc/{self._holders[i].pid}/ns/{kind}" for kind in kinds]

    def environment(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if name != "LANPLAY_INTERFACE"}

    def address(self, i: int) -> str:
        return f"10.77.0.{self._hosts[i]}"

    def ip(self, i: int, *lines: str) -> None:
        """Run commands of ip(8) on laptop i, or with 0 on the switch."""
        self._run(i, [tool("ip"), "-batch", "-"], "\n".join(lines))

    def readdress(self, i: int) -> str:
        """Replace both of a laptop's addresses, as a new network would. Returns the IPv4 one."""
        taken = set(self._hosts.values())
        self._hosts[i] = next(host for host in self._spare_hosts if host not in taken)
        self.ip(i, "address flush dev eth0", *self._address_lines(i))
        return self.address(i)

    def unplug(self, i: int) -> None:
        """Silently: the laptop's own interface stays up."""
        self._set_fault(("unplug", i), [f"iifname p{i} drop", f"oifname p{i} drop"])

    def plug(self, i: int) -> None:
        self._set_fault(("unplug", i), [])

    def split(self, *groups) -> None:
        """Replaces an earlier split. Laptops in no group form one more."""
        side = {i: number for number, group in enumerate(groups) for i in group}
        pairs = itertools.permutations(self._laptops, 2)
        self._set_fault("split", [_one_way(i, j) for i, j in pairs if side.get(i) != side.get(j)])

    def block_pair(self, i: int, j: int) -> None:
        self._set_fault(frozenset((i, j)), [_one_way(i, j), _one_way(j, i)])

    def refuse_incoming(self, i: int) -> None:
        """Like a personal firewall: new connections to laptop i get no answer."""
        self._set_fault(("refuse", i), [f"oifname p{i} tcp flags & (syn | ack) == syn drop"])

    def block_multicast(self) -> None:
        """Neighbour discovery still passes, as it does on routers that filter multicast."""
        self._set_fault(
            "multicast", ["ip daddr 224.0.0.0/4 drop", "ip6 daddr ff00::/8 meta l4proto udp drop"]
        )

    def lose(self, percent: float) -> None:
        """Drop this share of all packets, in each direction."""
        rule = f"numgen random mod 10000 < {round(percent * 100)} drop"
        self._set_fault("loss", ["drop"] if percent >= 100 else [rule] if percent else [])

    def lose_large_packets(self, i: int) -> None:
        """As an MTU of 1400 on the way would, if it sent no word back."""
        for laptop in self._laptops:
            # Otherwise the switch sees batches of segments, and not the packets themselves.
            self.ip(laptop, "link set eth0 gso_max_segs 1")
        rules = [f"{side} p{i} meta length > 1400 drop" for side in ("iifname", "oifname")]
        self._set_fault(("large", i), rules)

    def slow_down(self, i: int, kbit_per_s: int) -> None:
        """Limits the rate of what reaches laptop i. `heal` doesn't end it."""
        shape = f"qdisc add dev p{i} root tbf rate {kbit_per_s}kbit burst 4k latency 400ms"
        self._run(0, [tool("tc"), "-batch", "-"], shape)

    def heal(self) -> None:
        """End every fault, and plug every laptop in. New addresses stay."""
        self._faults.clear()
        self._apply_faults()

    def _build(self) -> None:
        user = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
        self._hold([tool("unshare"), *user, "--net", *_HOLDER])
        switch = ["link add br0 type bridge mcast_snooping 0", "link set br0 addrgenmode none"]
        for i in self._laptops:
            pid = self._hold(self.command(0, [tool("unshare"), "--net", *_HOLDER]))
            switch += [
                f"link add p{i} type veth peer name eth0 netns {pid}",
                f"link set p{i} addrgenmode none",
                f"link set p{i} master br0 up",
            ]
        self.ip(0, *switch, "link set br0 up")
        for i in self._laptops:
            up = ["link set lo up", "link set eth0 addrgenmode none", "link set eth0 up"]
            self.ip(i, *up, *self._address_lines(i))

    def _address_lines(self, i: int) -> list[str]:
        return [
            f"address add {self.address(i)}/24 brd + dev eth0",
            f"address add fe80::{self._hosts[i]}/64 dev eth0 nodad",
        ]

    def _hold(self, argv: list[str]) -> int:
        pipe = subprocess.PIPE
        # In a session of its own, a holder survives Ctrl-C and still names its namespace.
        holder = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, text=True, start_new_session=True
        )
        if holder.stdout.readline() != "ready\n":
            raise RuntimeError(holder.communicate()[1].strip())
        self._holders.append(holder)
        return holder.pid

    def _set_fault(self, name: object, rules: list[str]) -> None:
        self._faults[name] = rules
        self._apply_faults()

    def _apply_faults(self) -> None:
        script = [
            "flush ruleset",
            "add table bridge faults",
            "add chain bridge faults forward { type filter hook forward priority 0; }",
        ]
        for rules in self._faults.values():
            script += [f"add rule bridge faults forward {rule}" for rule in rules]
        self._run(0, [tool("nft"), "-f", "-"], "\n".join(script))

    def _run(self, i: int, argv: list[str], script: str) -> None:
        done = subprocess.run(
            self.command(i, argv), input=script + "\n", capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr.strip())

    def _kill_residents(self) -> None:
        """Only what we started can be inside these namespaces."""
        holders = {holder.pid for holder in self._holders}
        ours = {_namespace_of(pid) for pid in holders} - {None, _namespace_of(os.getpid())}
        for entry in Path("/proc").glob("[0-9]*"):
            pid = int(entry.name)
            if pid not in holders and _namespace_of(pid) in ours:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def _one_way(i: int, j: int) -> str:
    return f"iifname p{i} oifname p{j} drop"


def _namespace_of(pid: int) -> str | None:
    try:
        return os.readlink(f"/proc/{pid}/ns/net")
    except OSError:
        return None
