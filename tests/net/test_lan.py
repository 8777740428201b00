"""Real processes, mDNS and sockets, on a LAN that has no default route."""

import contextlib
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lanplay.net import limits
from tests.namespaces import tool
from tests.net.laptop import key_of

pytestmark = pytest.mark.slow


def until_meshed(*laptops):
    numbers = {laptop.number for laptop in laptops}
    for laptop in laptops:
        laptop.until_linked(*numbers - {laptop.number})


@contextlib.contextmanager
def neighbour(lan, i, role, *arguments):
    argv = [sys.executable, "-m", "tests.net.mdns_noise", role, lan.address(i), *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(lan.command(i, argv), cwd=Path(__file__).parents[2], **pipes) as process:
        process.stdout.readline()
        try:
            yield process
        except BaseException:
            process.kill()
            raise
    assert process.returncode == 0


def test_laptops_meet_and_find_a_restarted_one_at_its_new_address(lan, start):
    ada, bo, cy = start(1), start(2), start(3)
    until_meshed(ada, bo, cy)
    assert ada.state["addresses"] == ["10.77.0.1:24816", "[fe80::1]:24816"]
    assert ada.state["problems"] == []
    cy.stop()
    until_meshed(ada, bo)
    lan.readdress(3)
    until_meshed(ada, bo, start(3))


def test_both_laptops_change_address_at_once(lan, start):
    ada, bo = start(1), start(2)
    until_meshed(ada, bo)
    addresses = [f"{lan.readdress(i)}:24816" for i in (1, 2)]
    ada.until(lambda state: state["downs"] and state["links"] == [2])
    bo.until(lambda state: state["addresses"][:1] == addresses[1:])


def test_an_unplugged_laptop_and_a_suspended_one_are_missed_and_come_back(lan, start):
    ada, bo, cy = start(1), start(2), start(3)
    until_meshed(ada, bo, cy)
    lan.unplug(2)
    cy.process.send_signal(signal.SIGSTOP)
    ada.until_linked()
    lan.plug(2)
    cy.process.send_signal(signal.SIGCONT)
    until_meshed(ada, bo, cy)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("169.254.7.{}/16", "169.254.7.1:24816"),
        ("fd77::{}/64 nodad", "[fd77::1]:24816"),
        ("fe80::{}/64 nodad", "[fe80::1]:24816"),
    ],
)
def test_a_network_with_only_one_kind_of_address(lan, start, address, shown):
    for i in (1, 2):
        lan.ip(i, "address flush dev eth0", f"address add {address.format(i)} dev eth0")
    ada, bo = start(1), start(2)
    until_meshed(ada, bo)
    assert ada.state["addresses"] == [shown]


def test_a_vpn_and_container_bridges_with_one_address_on_every_laptop(lan, start):
    for i in (1, 2):
        lan.ip(i, "address flush dev eth0", f"address add {lan.address(i)}/24 dev eth0")
        for name, address in (("docker0", "172.17.0.1/16"), ("tun0", f"10.8.{i}.2/24")):
            lan.ip(i, f"link add {name} up type bridge", f"address add {address} dev {name}")
        lan.ip(i, "route add default dev tun0")
    ada, bo = start(1), start(2)
    until_meshed(ada, bo)
    assert ada.state["addresses"][0] == "10.77.0.1:24816"


@pytest.mark.parametrize("bridge", ["br-{}", "lab{}"])
def test_twenty_bridges_and_no_ipv6_hide_nobody(lan, start, bridge):
    """Linux lets one socket join 20 groups. Laptop 1 can't be dialled, so it has to hear."""
    lan.ip(1, "address flush dev eth0", f"address add {lan.address(1)}/24 dev eth0")
    for number in range(20):
        name = bridge.format(number)
        lan.ip(1, f"link add {name} type bridge", f"link set {name} addrgenmode none")
        lan.ip(1, f"link set {name} up", f"address add 172.18.{number}.1/24 dev {name}")
    lan.refuse_incoming(1)
    until_meshed(start(1), start(2))


def test_an_adapter_that_cannot_join_the_group_is_a_problem_until_it_can(lan, start):
    def allow(groups):
        limit = f"echo {groups} > /proc/sys/net/ipv4/igmp_max_memberships"
        subprocess.run(lan.command(1, ["sh", "-c", limit]), check=True)

    lan.ip(1, "address flush dev eth0", f"address add {lan.address(1)}/24 dev eth0")
    allow(0)
    ada = start(1)
    ada.until(lambda state: "Multicast DNS failed" in str(state["problems"]))
    allow(20)
    until_meshed(ada, start(2))
    ada.until(lambda state: not state["problems"])


def test_a_lone_laptop_announces_only_at_launch_and_only_that_networks_address(lan, start):
    lan.ip(1, "link add docker0 up type bridge", "address add 172.17.0.1/16 dev docker0")
    with neighbour(lan, 2, "overhear", "7") as listener:
        start(1)
        packets = [json.loads(line) for line in listener.stdout]
    assert packets[-3:] == ["?"] * 3
    assert {tuple(ips) for ips in packets if ips != "?"} == {(lan.address(1),)}
    assert 60 / limits.SEEKING_ASK_S <= 12


def test_an_advert_that_is_only_a_name_is_followed_up(lan, start):
    lan.block_multicast()
    bo = start(2)
    with neighbour(lan, 1, "reflect", key_of(2).hex(), lan.address(2)):
        until_meshed(start(1), bo)


def test_wifi_that_comes_up_after_launch(lan, start):
    for i in (1, 2):
        lan.ip(i, "address flush dev eth0", "link set eth0 down")
    ada, bo = start(1), start(2, interface=lan.address(2))
    ada.until(lambda state: "on no network" in str(state["problems"]))
    bo.until(lambda state: "doesn't have the address" in str(state["problems"]))
    for i in (1, 2):
        lan.ip(i, "link set eth0 up", f"address add {lan.address(i)}/24 dev eth0")
    until_meshed(ada, bo)
    ada.until(lambda state: not state["problems"])
    bo.until(lambda state: not state["problems"] and state["addresses"] == ["10.77.0.2:24816"])


def test_port_5353_shared_with_another_responder_and_another_player(lan, start):
    with neighbour(lan, 1, "share"):
        until_meshed(start(1), start(2), start(3, on=1))


def test_port_5353_held_by_another_program_and_then_freed(lan, start):
    with neighbour(lan, 1, "hold"):
        ada, bo = start(1), start(2)
        ada.until(lambda state: "holds port 5353" in str(state["problems"]))
    until_meshed(ada, bo)
    ada.until(lambda state: not state["problems"])


def test_without_multicast_one_address_leads_to_the_whole_table(lan, start):
    lan.block_multicast()
    ada, bo, cy = start(1), start(2), start(3)
    bo.tell("join", "10.77.0.1")
    cy.tell("join", "[fe80::1]:24816")
    ada.until_linked(2, 3)
    bo.until_linked(1)
    bo.tell("learn", 3, ["[fe80::3]:24816"])
    until_meshed(ada, bo, cy)


def test_a_laptop_that_refuses_incoming_connections_dials_out(lan, start):
    lan.refuse_incoming(2)
    lan.refuse_incoming(3)
    ada, bo, cy = start(1), start(2), start(3)
    ada.until_linked(2, 3)
    bo.until_linked(1)
    cy.until_linked(1)
    lan.heal()
    until_meshed(ada, bo, cy)


def test_the_sides_of_a_split_meet_when_it_heals_despite_packet_loss(lan, start):
    lan.split([1, 2], [3])
    ada, bo, cy = start(1), start(2), start(3)
    until_meshed(ada, bo)
    cy.until_linked()
    lan.lose(10)
    lan.split()
    until_meshed(ada, bo, cy)


def test_a_loopback_interface_never_leaves_loopback(lan, start):
    def nft(*command):
        return subprocess.check_output(lan.command(1, [tool("nft"), *command]), text=True)

    nft(
        "add table inet watch;"
        "add chain inet watch out { type filter hook output priority 0; };"
        "add rule inet watch out oifname != lo meta l4proto { tcp, udp } counter"
    )
    ada, cy = (start(number, on=1, interface="127.0.0.1") for number in (1, 3))
    until_meshed(ada, cy)
    ada.tell("learn", 2, ["10.77.0.2:24816"])
    ada.tell("join", "10.77.0.2")
    ada.until(lambda state: "can't be reached from the interface" in str(state["problems"]))
    with neighbour(lan, 2, "ask", lan.address(1)):
        start(2).until_linked()
    assert "packets 0 " in nft("list ruleset")


def test_malformed_and_repeated_mdns_records_disturb_nobody(lan, start):
    ada, bo = start(1), start(2)
    until_meshed(ada, bo)
    with neighbour(lan, 3, "babble", key_of(2).hex()):
        until_meshed(ada, bo, start(3))
    assert ada.state["problems"] == []
