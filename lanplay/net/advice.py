"""Why laptops don't see each other on this operating system, and what to do. Cheap to import."""

import os
import platform
import sys
import textwrap

from lanplay.i18n.sentences import tr

_DARWIN_OF_MACOS_15 = 24
_LOBBY_WIDTH = 76


def this_system() -> str:
    """One of linux, macos, windows and wsl."""
    if sys.platform == "win32":
        system = "windows"
    elif sys.platform == "darwin":
        system = "macos"
    else:
        system = "wsl" if "microsoft" in os.uname().release.lower() else "linux"
    return system


def _situation() -> str:
    """The system, or `macos-guarded` where an app needs permission to use the local network.

    macOS asks for that since version 15. What runs in Apple's Terminal is exempt, and so Terminal
    isn't in the list of apps to allow.
    """
    system = this_system()
    if system == "macos" and os.environ.get("TERM_PROGRAM") != "Apple_Terminal":
        darwin = int(platform.release().partition(".")[0])
        return "macos-guarded" if darwin >= _DARWIN_OF_MACOS_15 else system
    return system


def alone_advice() -> tuple[str, ...]:
    """For a lobby that stays empty: at most 4 lines of at most 76 characters."""
    return (
        # Translators: at most 76 letters.
        tr("Are you all on one Wi-Fi? Guest networks and VPNs keep laptops apart."),
        *textwrap.wrap(_short_firewall_advice(), _LOBBY_WIDTH, break_on_hyphens=False),
        # Translators: at most 76 letters.
        tr("Join by a friend's address, try a phone's hotspot, or run: lanplay doctor"),
    )


def _short_firewall_advice() -> str:
    match _situation():
        case "macos":
            # Translators: at most two lines of 76 letters. Use the system's own words.
            return tr(
                "Choose Allow if macOS asks about incoming connections. If it has asked "
                "before, allow Python in the firewall's options, in System Settings."
            )
        case "macos-guarded":
            # Translators: at most two lines of 76 letters. Use the system's own words.
            return tr(
                "Allow this terminal in System Settings > Privacy & Security > Local Network, "
                "or use Apple's Terminal. If macOS asks about connections, choose Allow."
            )
        case "windows":
            # Translators: at most two lines of 76 letters. Use the system's own words.
            return tr(
                "Allow Python if Windows Firewall asks, and set this Wi-Fi to Private in "
                "Settings > Network & internet."
            )
        case "wsl":
            # Translators: at most two lines of 76 letters.
            return tr(
                "WSL usually hides behind NAT and hears no multicast. Run lanplay in Windows "
                "itself, or set networkingMode=mirrored in .wslconfig."
            )
    # Translators: at most two lines of 76 letters.
    return tr("A firewall (ufw, firewalld) may block lanplay or mDNS (UDP port 5353).")


def firewall_advice(port: int) -> str:
    match _situation():
        case "macos":
            return tr(
                "The firewall, if it is on, may block Python. Choose Allow when it asks about "
                "incoming connections, or allow Python in the firewall's options, in System "
                "Settings."
            )
        case "macos-guarded":
            return tr(
                "macOS may deny this terminal the local network, which shows as 'No route to "
                "host'. Allow it in System Settings > Privacy & Security > Local Network and "
                "restart it, or use Apple's Terminal, which needs no permission. If the firewall "
                "asks about incoming connections for Python, choose Allow."
            )
        case "windows":
            return tr(
                "Windows Firewall may block Python, above all if its prompt was dismissed. Tick "
                "Python in Windows Security > Firewall & network protection > Allow an app through "
                "firewall, and set this Wi-Fi to Private in Settings > Network & internet."
            )
        case "wsl":
            return tr(
                "WSL 2 sits behind NAT by default, where it hears no multicast and can't be "
                "dialled. Run lanplay in Windows itself, use --join, or set "
                "networkingMode=mirrored in .wslconfig."
            )
    # Translators: the commands stay as they are.
    return tr(
        "A firewall may block lanplay. With ufw: sudo ufw allow {port}/tcp; sudo ufw allow "
        "5353/udp. With firewalld: sudo firewall-cmd --add-port={port}/tcp --add-service=mdns.",
        port=port,
    )
