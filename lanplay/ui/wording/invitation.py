"""What a host is told while guests can fetch lanplay from this laptop."""

from urllib.parse import urlsplit

from lanplay.i18n.sentences import tr, tr_plural
from lanplay.session.view import InvitationView

_HTTP_PORT = 80


def short_address(url: str) -> str:
    """What a guest has to type. An IPv6 address keeps its http://, which some browsers need."""
    address = url.removeprefix("http://")
    is_ipv6 = address.startswith("[")
    if is_ipv6:
        return url
    return address


def how_to_fetch(url: str) -> str:
    return tr("On this Wi-Fi, a guest opens {url} in a browser.", url=url)


def in_full(invitation: InvitationView) -> list[str]:
    """Empty while there is no address."""
    if invitation.url is None:
        return []
    return [how_to_fetch(invitation.url), on_offer(invitation), if_it_fails(invitation.url)]


def on_offer(invitation: InvitationView) -> str:
    titles = tuple(system.title for system in invitation.systems)
    return tr("There are packages for {systems}.", systems=titles)


def if_it_fails(url: str) -> str:
    return tr(
        "If their browser can't connect, allow TCP port {port} in this laptop's firewall.",
        port=urlsplit(url).port or _HTTP_PORT,
    )


def downloads(invitation: InvitationView) -> str:
    """How many are under way, and how many are done. Empty until the first has begun."""
    said = []
    if under_way := invitation.downloading:
        said.append(
            tr_plural("{n} download is under way.", "{n} downloads are under way.", under_way)
        )
    if done := invitation.downloaded:
        said.append(tr_plural("{n} download is done.", "{n} downloads are done.", done))
    return " ".join(said)
