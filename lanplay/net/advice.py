"""Why laptops don't see each other on this operating system, and what to do. Cheap to import."""

import os
import sys

_SAME_NETWORK = "Are you all on one Wi-Fi? Guest networks and VPNs keep laptops apart."
_NEXT_STEP = "Join by a friend's address, try a phone's hotspot, or run: lanplay doctor"

_ALONE = {
    "linux": ("A firewall (ufw, firewalld) may block lanplay or mDNS (UDP port 5353).",),
    "macos": (
        "Allow your terminal in System Settings > Privacy & Security > Local Network,",
        "and choose Allow if macOS asks about incoming connections.",
    ),
    "windows": (
        "Allow Python if Windows Firewall asks, and set this Wi-Fi to Private in",
        "Settings > Network & internet.",
    ),
    "wsl": (
        "WSL usually hides behind NAT and hears no multicast. Run lanplay in Windows",
        "itself, or set networkingMode=mirrored in .wslconfig.",
    ),
}

_FIREWALL = {
    "linux": (
        "A firewall may block lanplay. With ufw: sudo ufw allow {port}/tcp; sudo ufw allow "
        "5353/udp. With firewalld: sudo firewall-cmd --add-port={port}/tcp --add-service=mdns."
    ),
    "macos": (
        "macOS may deny your terminal the local network, which shows as 'No route to host'. "
        "Allow it in System Settings > Privacy & Security > Local Network, and restart the "
        "terminal. If the firewall asks about incoming connections for Python, choose Allow."
    ),
    "windows": (
        "Windows Firewall may block Python, above all if its prompt was dismissed. Tick Python in "
        "Windows Security > Firewall & network protection > Allow an app through firewall, and "
        "set this Wi-Fi to Private in Settings > Network & internet."
    ),
    "wsl": (
        "WSL 2 sits behind NAT by default, where it hears no multicast and can't be dialled. Run "
        "lanplay in Windows itself, use --join, or set networkingMode=mirrored in .wslconfig."
    ),
}


def this_system() -> str:
    """One of linux, macos, windows and wsl."""
    if sys.platform == "win32":
        system = "windows"
    elif sys.platform == "darwin":
        system = "macos"
    else:
        system = "wsl" if "microsoft" in os.uname().release.lower() else "linux"
    return system


def alone_advice() -> tuple[str, ...]:
    """For a lobby that stays empty: at most 4 lines of at most 76 characters."""
    return (_SAME_NETWORK, *_ALONE[this_system()], _NEXT_STEP)


def firewall_advice(port: int) -> str:
    return _FIREWALL[this_system()].format(port=port)
