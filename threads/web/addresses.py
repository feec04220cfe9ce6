"""Web addresses: the one spelling in which each is compared and sent, and how to find them in a text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from yarl import URL

from sessions_core.tools.result import URL_LENGTH

KEPT = "%/:?@!$&'()*+,;=[]|^{}"
"""Escapes stay as they are, since a signed address breaks otherwise."""
CLOSING = ".,;:!?'*_~|}"
"""These may end the sentence rather than the address."""

_PUNCTUATION = "«»\u2018-\u201f\u2026\u3000-\u3003\u3008-\u3011\uff01\uff08\uff09\uff0c\uff1a-\uff1f"
_LETTER = rf'[^\s<>"`\\()\[\]{_PUNCTUATION}]'
_REST = rf"(?:{_LETTER}|\({_LETTER}*+\)|\[{_LETTER}*+\])*+"
_BARE_HOST = r"(?<![a-z0-9@./_-])(?:[a-z0-9-]++\.)+[a-z0-9-]++(?::\d++)?"
IN_TEXT = re.compile(rf"https?://{_REST}|{_BARE_HOST}(?:[/?]{_REST})?", re.IGNORECASE)
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d)", re.IGNORECASE)


def canonical(address: str) -> str:
    """Exactly what is sent, so two addresses that compare equal tell a server the same. Raises ValueError."""
    address = address.strip().partition("#")[0]
    url = URL(address if SCHEME.match(address) else f"https://{address}", encoded=True)
    if url.scheme not in ("http", "https") or not url.raw_host or "@" in url.raw_authority or url.port == 0:
        raise ValueError("Give an address such as https://example.com/page, without a user or a password.")
    origin = URL.build(scheme=url.scheme, host=url.raw_host, port=url.port)
    query = f"?{url.raw_query_string}" if url.raw_query_string else ""
    spelled = f"{origin}{quote(url.raw_path + query, KEPT)}"
    if len(spelled) > URL_LENGTH:
        raise ValueError(f"An address has at most {URL_LENGTH:,} characters.")
    return spelled


def stands_in(address: str, text: str) -> bool:
    """Whether a canonical address is in the text as a whole: not with more after it, nor with less."""
    url = URL(address, encoded=True)
    hosts = {url.raw_host or ""}
    with suppress(UnicodeError):
        hosts.add(url.host or "")
    if not _names(hosts, text):
        return False
    found = {written for written in IN_TEXT.findall(text) if _names(hosts, written)}
    return any(means(reading, address) for written in found for reading in _readings(written))


def means(written: str, address: str) -> bool:
    """An address that was written without a scheme may be read with either."""
    scheme = "" if SCHEME.match(written.strip()) else f"{address.partition(':')[0]}://"
    try:
        return canonical(scheme + written.strip()) == address
    except ValueError:
        return False


def _names(hosts: set[str], text: str) -> bool:
    lowered = text.lower()
    return any(host in lowered for host in hosts)


def _readings(written: str) -> Iterator[str]:
    """Prose doesn't mark where an address ends, least of all in a script without spaces."""
    yield written
    yield written.rstrip(CLOSING)
    if written[-1] in CLOSING:
        yield written[:-1]
    yield re.split("[\u2014\u0e00-\u0e7f\u3040-\ud7af]", written, maxsplit=1)[0]
