from ipaddress import ip_address

import pytest

from agentsite.settings.parsers import networks
from sessions_core.outbound.addresses import may_reach
from threads.refusals import Invalid
from threads.webhooks.addresses import clean_url

INNER_V4 = "0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.0.1 172.31.0.1 192.0.0.100 192.168.0.1"
SPECIAL_V4 = "192.0.2.1 192.88.99.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255"
INNER_V6 = ":: ::1 fe80::1 fe80::1%lo fec0::1 fd00::1 ff0e::1 2001::1 2001:db8::1 2002:7f00:1:: 64:ff9b:1::1"


@pytest.mark.parametrize("address", f"{INNER_V4} {SPECIAL_V4}".split())
def test_an_ipv4_address_that_is_not_public_is_refused_in_every_spelling(address):
    assert [p for p in ("", "::ffff:", "64:ff9b::", "::", "::ffff:0:") if may_reach(p + address, [])] == []


@pytest.mark.parametrize("address", INNER_V6.split())
def test_an_ipv6_address_that_is_not_public_is_refused(address):
    assert not may_reach(address, [])


def test_a_public_address_is_allowed():
    after_private = str(ip_address("172.31.255.255") + 1)
    assert all(may_reach(prefix + after_private, []) for prefix in ("", "::ffff:", "64:ff9b::"))
    assert may_reach("2a00::1", [])


def test_the_operator_allows_only_what_the_setting_names():
    allowed = networks("127.0.0.1, 10.1.0.0/16 fd00::/8")
    assert all(may_reach(each, allowed) for each in ("127.0.0.1", "::ffff:10.1.2.3", "fd00::1"))
    assert not any(may_reach(each, allowed) for each in ("127.0.0.2", "10.2.0.1", "::1"))
    with pytest.raises(ValueError, match="addresses or networks"):
        networks("on")


@pytest.mark.parametrize(
    "url",
    [
        *[
            "",
            "hook",
            "ftp://a.invalid/",
            "http://",
            "http://[/",
            "http://a..invalid/",
            "http://u:p@a.invalid/",
        ],
        *["http://a.invalid:0/", "http://a.invalid:99999/", "http://a.invalid/\r\nx", "http://a.invalid/ x"],
        *["http://127.0.0.1/", "http://[::ffff:127.0.0.1]/", "http://a.invalid/" + "x" * 2000],
    ],
    ids=lambda url: url[:30],
)
def test_a_url_that_cannot_be_used_is_refused_at_once(url):
    with pytest.raises(Invalid) as refusal:
        clean_url(url)
    assert refusal.value.field == "url"
