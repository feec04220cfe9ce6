"""Where a user may have the server send a request."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from threads.actions.texts import clean_text
from threads.conf import conf
from threads.refusals import Invalid
from threads.webhooks.models import URL_LENGTH

GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")
SPECIAL = (
    IPv4Network("192.0.0.0/24"),
    IPv4Network("192.88.99.0/24"),
    IPv6Network("2002::/16"),
    IPv6Network("3fff::/20"),
)
"""Protocol assignments, 6to4 and documentation, which some releases of Python take for global."""


def may_reach(address: str, allowed: Iterable[IPv4Network | IPv6Network | str]) -> bool:
    """Whether an IP address is public, or in one of the allowed networks."""
    target = _unwrapped(ip_address(address))
    return _is_public(target) or any(target in ip_network(network) for network in allowed)


def clean_url(value: object) -> str:
    """A name is not looked up here: what counts is the address that it has when a request is sent."""
    url = clean_text(value, "url", URL_LENGTH)
    if not (host := _host_of(url)):
        raise Invalid(_("Give a URL such as https://example.com/hook, without a user or a password."), "url")
    with suppress(ValueError):
        if not may_reach(host, conf.AGENTSITE_WEBHOOK_NETWORKS):
            detail = _("%s is not a public address. The operator can allow it in AGENTSITE_WEBHOOK_NETWORKS.")
            raise Invalid(detail % host, "url")
    return url


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        plain = url.isprintable() and " " not in url and "\\" not in url and "@" not in parts.netloc
        if plain and parts.scheme in ("http", "https") and parts.port != 0 and parts.hostname:
            return parts.hostname.encode("idna").decode()
    return ""


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped is not None or address in NAT64):
        return IPv4Address(address.packed[-4:])
    return address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    unicast = address in GLOBAL_UNICAST if address.version == 6 else not address.is_multicast
    return unicast and address.is_global and not any(address in network for network in SPECIAL)
