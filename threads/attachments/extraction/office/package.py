"""The zip of XML parts that an office file is. Names go without their namespaces, which vary by dialect."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

Element = Any


@dataclass(frozen=True, slots=True)
class Relation:
    kind: str
    target: str
    """A part's name, or an address."""


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self._names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)

    @cached_property
    def main(self) -> str:
        return next(self.related("", "officeDocument"), "")

    def has(self, part: str) -> bool:
        return part.lower() in self._names

    def read(self, part: str) -> bytes:
        return self.archive.read(self._names[part.lower()])

    def xml(self, part: str) -> Element:
        return etree.fromstring(self.read(part), self._parser)

    def relations(self, part: str) -> dict[str, Relation]:
        folder, name = posixpath.split(part)
        if not self.has(listing := posixpath.join(folder, "_rels", f"{name}.rels")):
            return {}

        def target(relation: Element) -> str:
            given: str = relation.get("Target", "")
            if relation.get("TargetMode") == "External":
                return given
            return posixpath.normpath(posixpath.join(folder, unquote(given))).lstrip("/")

        return {
            each.get("Id"): Relation(each.get("Type", "").rpartition("/")[2], target(each))
            for each in self.xml(listing)
        }

    def related(self, part: str, *kinds: str) -> Iterator[str]:
        relations = self.relations(part).values()
        return (each.target for each in relations if each.kind in kinds and self.has(each.target))


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def attribute(element: Element | None, name: str = "val", default: str = "") -> str:
    """Of two with that name, the one with a namespace wins."""
    found = [] if element is None else [value for key, value in element.items() if key.endswith(f"}}{name}")]
    return str(found[0] if found else default if element is None else element.get(name, default))


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")
