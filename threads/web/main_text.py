"""The child process that turns a fetched body into text. It writes a line of JSON, then an extract."""

import codecs
import json
import re
import sys
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from threads.attachments.extraction.confined import packed, restrict
from threads.attachments.extraction.extract import Extract, Limits, unusable
from threads.attachments.extraction.plain import encoding_of
from threads.attachments.extraction.readers import as_text, read

HTML_TYPES = ("text/html", "application/xhtml+xml")
UNTYPED = "application/octet-stream"
HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE)
DOCUMENT_START = (b"%PDF-", b"PK\x03\x04")
SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "utf-8": "utf-8-sig",
}
"""What browsers take these names to mean, and so what pages that give them are written in."""
LIMITS = Limits()


def main(address: str, media_type: str, charset: str) -> None:
    data, about = sys.stdin.buffer.read(), dict[str, Any]()
    restrict(LIMITS)
    try:
        extract = extract_of(data, address, media_type, charset, about)
    except MemoryError:
        extract = unusable("costly")
    except Exception:  # Parsers raise anything at all on a broken file.
        extract = unusable("damaged")
    sys.stdout.buffer.write(json.dumps(about).encode() + b"\n" + packed(extract))


def extract_of(data: bytes, address: str, media_type: str, charset: str, about: dict[str, Any]) -> Extract:
    is_html = media_type in HTML_TYPES or (media_type == UNTYPED and HTML_START.match(data))
    is_text = media_type.startswith("text/") or media_type.endswith(("json", "xml"))
    if data.startswith(DOCUMENT_START) or not (is_html or (is_text and charset)):
        return read(data, LIMITS)
    text = data.decode(_encoding(charset) or encoding_of(data), "replace")
    return as_text([_article(text, address, about) if is_html else text], media_type, {}, LIMITS)


def _encoding(charset: str) -> str | None:
    with suppress(LookupError):
        name = codecs.lookup(charset).name
        return SUPERSETS.get(name, name)
    return None


def _article(html: str, address: str, about: dict[str, Any]) -> str:
    import trafilatura
    from lxml.etree import ParserError
    from lxml.html import HTMLParser, document_fromstring

    try:
        tree = document_fromstring(
            html.encode(errors="replace"), HTMLParser(encoding="utf-8", remove_comments=True)
        )
    except ParserError:  # It has no element.
        return ""
    about["title"] = " ".join(tree.findtext(".//title", "").split())
    about["has_scripts"] = tree.find(".//script") is not None
    base = _absolute(address, tree.xpath("string(//base/@href)")) or address
    for link in tree.iterfind(".//a[@href]"):
        if not link.get("href").startswith("#") and (target := _absolute(base, link.get("href"))):
            link.set("href", target)
        else:
            link.drop_tag()
    onward = [
        f"This page leads on to <{_absolute(base, found[1])}>."
        for refresh in tree.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content")
        if (found := re.search(r"""url\s*=\s*['"]?([^'"]+)""", refresh, re.IGNORECASE))
    ]
    text = trafilatura.extract(tree, output_format="markdown", include_links=True, include_tables=True)
    return "\n\n".join(filter(None, [text, *onward]))


def _absolute(base: str, link: str) -> str:
    with suppress(ValueError):
        target = urljoin(base, link.strip()).replace(" ", "%20")
        if target.isprintable() and target.lower().startswith(("http://", "https://", "mailto:")):
            return target
    return ""


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
