import contextlib
from ipaddress import ip_address, ip_interface
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lanplay.errors import LanplayError
from lanplay.net import interfaces
from lanplay.net.addresses import Local, Reach, parse_address, parse_hints, parse_interface
from lanplay.net.status import interface_problem


def reach(*subnets, only=None):
    found = (Local(ip_interface(subnet), f"eth{i}", i) for i, subnet in enumerate(subnets, 1))
    return Reach(tuple(found), only and ip_address(only))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10.0.0.2", "10.0.0.2:24816"),
        (" 10.0.0.2:80\n", "10.0.0.2:80"),
        ("[fd00::2]:80", "[fd00::2]:80"),
        ("fd00::2", "[fd00::2]:24816"),
        ("[::1]", "[::1]:24816"),
        ("[fe80::2%en0]:80", "[fe80::2]:80"),
        ("[::ffff:10.0.0.2]:80", "10.0.0.2:80"),
        ("localhost:80", "127.0.0.1:80"),
        ("Adas-Laptop.local:80", "adas-laptop.local:80"),
    ],
)
def test_typed_addresses(typed, meant):
    assert str(parse_address(typed)) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("", ":80", "10.0.0.2:", "10.0.0.2:0", "10.0.0.2:65536", "10.0.0.2:８０", "[fd00::2"),
        *("10.0.0", "10.0.0.256", "0x7f000001", "0.0.0.0", "224.0.0.251", "255.255.255.255"),
        *("[ada]:80", "a b", "a..b", "http://ada", "a" * 300, "\x1b[2J\u202e"),
    ],
)
def test_what_is_no_address_is_refused_in_printable_words(typed):
    with pytest.raises(LanplayError) as refusal:
        parse_address(typed)
    assert str(refusal.value).isprintable()


@given(st.text() | st.text("0123456789abf.:[]%"))
def test_any_text_is_an_address_or_a_lanplay_error(text):
    for parse in (parse_address, parse_interface):
        with contextlib.suppress(LanplayError):
            parse(text)


def test_hints_are_only_numeric_addresses():
    hints = parse_hints(["ada.local:80", 7, None, "junk!", "10.0.0.2:80"])
    assert list(map(str, hints)) == ["10.0.0.2:80"]


@pytest.mark.parametrize(
    ("ip", "believed"),
    [("10.9.9.9", True), ("fe80::9", True), ("11.0.0.9", True)]
    + [(ip, False) for ip in ("11.0.1.9", "2600::9", "127.0.0.1", "::1", "224.0.0.1")],
)
def test_a_peer_may_point_neither_at_the_internet_nor_at_loopback(ip, believed):
    assert reach("11.0.0.1/24").believes(ip_address(ip)) == believed


@pytest.mark.parametrize("ip", ["10.0.0.2", "11.0.0.9", "fe80::9", "::1"])
def test_a_loopback_interface_allows_only_loopback(ip):
    confined = reach("127.0.0.1", only="127.0.0.1")
    assert not confined.allows(ip_address(ip))
    assert not confined.believes(ip_address(ip))
    assert confined.believes(ip_address("127.0.0.2"))


def test_a_link_local_address_is_tried_on_each_adapter_with_ipv6():
    here = reach("10.0.0.1/24", "fe80::1/64", "fe80::2/64")
    assert here.scopes(ip_address("fe80::9")) == (2, 3)
    assert here.scopes(ip_address("fd00::9")) == (0,)


@pytest.fixture
def scan(monkeypatch):
    """Scans a laptop that has these adapters, addresses and prefixes."""

    def scan(*listed, only=None):
        adapters = [
            SimpleNamespace(
                name=name,
                nice_name=name,
                index=4,
                ips=[SimpleNamespace(ip=ip, network_prefix=bits)],
            )
            for name, ip, bits in listed
        ]
        monkeypatch.setattr(interfaces.ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(interfaces, "_can_bind", lambda local: True)
        return interfaces.scan(only and ip_address(only))

    return scan


def ips(found):
    return [str(local.ip) for local in found.locals]


def test_the_address_that_a_friend_should_type_comes_first(scan):
    found = scan(
        ("lo0", ("fe80::1", 0, 1), 64),
        ("Hyper-V Virtual Ethernet Adapter", "172.20.0.1", 255),
        ("en0", ("fe80::5", 0, 4), 64),
        ("en0", ("fd00::5", 0, 0), 64),
        ("en1", "169.254.0.5", 16),
        ("en0", "192.168.1.5", 24),
    )
    assert ips(found) == ["192.168.1.5", "fd00::5", "169.254.0.5", "fe80::5", "172.20.0.1"]


MAC_WITHOUT_WIFI = (
    ("lo0", "127.0.0.1", 8),
    ("lo0", ("fe80::1", 0, 1), 64),
    ("en5", ("fe80::aede:48ff:fe00:1122", 0, 4), 64),
    ("utun0", ("fe80::a", 0, 15), 64),
    ("utun1", ("fe80::b", 0, 16), 64),
)


def test_a_mac_with_its_wifi_off_is_on_no_network(scan):
    found = scan(*MAC_WITHOUT_WIFI)
    assert ips(found) == ["127.0.0.1"]
    assert "on no network" in interface_problem(found)


def test_a_macs_own_tunnels_are_left_out_but_a_vpn_and_a_bare_cable_are_not(scan):
    others = ("en0", ("fe80::5", 0, 4), 64), ("utun4", "100.64.0.2", 32)
    assert ips(scan(*MAC_WITHOUT_WIFI, *others)) == ["fe80::5", "100.64.0.2"]
    assert ips(scan(*MAC_WITHOUT_WIFI, only="fe80::a")) == ["fe80::a"]


def test_on_an_ipv6_only_hotspot_the_address_that_every_mac_has_is_of_no_use(scan):
    found = scan(
        *MAC_WITHOUT_WIFI,
        ("en0", "192.0.0.2", 32),
        ("en0", ("fe80::5", 0, 4), 64),
        ("en0", ("2600:1:2:3::5", 0, 0), 64),
    )
    assert list(map(str, found.endpoints(24816))) == ["[2600:1:2:3::5]:24816", "[fe80::5]:24816"]
    assert found.url(8080) == "http://[2600:1:2:3::5]:8080"
    assert not found.believes(ip_address("192.0.0.2"))


@pytest.mark.parametrize(
    ("subnets", "port", "url"),
    [
        (["10.0.0.80/24"], 80, "http://10.0.0.80"),
        (["fe80::5/64", "169.254.0.5/16"], 8080, "http://169.254.0.5:8080"),
        (["fe80::5/64"], 80, None),
    ],
)
def test_a_url_is_short_and_one_that_a_browser_can_open(subnets, port, url):
    assert reach(*subnets).url(port) == url
