"""The numbers of Word's lists and clauses, which the file doesn't store but has to be counted."""

import re
from collections import defaultdict

from threads.attachments.extraction.office.package import Element, Package, attribute, child

ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)


class Numbering:
    def __init__(self, package: Package) -> None:
        def by_id(kind: str, name: str, key: str) -> dict[str, Element]:
            parts = map(package.xml, package.related(package.main, kind))
            return {
                attribute(each, key): each for part in parts for each in part.iterchildren(f"{{*}}{name}")
            }

        self._styles = by_id("styles", "style", "styleId")
        self._lists = by_id("numbering", "num", "numId")
        self._kinds = by_id("numbering", "abstractNum", "abstractNumId")
        self._counts = defaultdict[str, dict[int, int]](dict)
        self._begun: set[tuple[str, int]] = set()

    def label(self, properties: Element | None) -> str:
        """Counts the paragraph that has these properties."""
        if (found := self._lists.get(key := self._setting(properties, "numId"))) is None:
            return ""
        depth, kind = int(self._setting(properties, "ilvl") or 0), attribute(child(found, "abstractNumId"))
        if style := attribute(child(self._kinds.get(kind), "numStyleLink")):
            kind = next(
                (id for id, each in self._kinds.items() if attribute(child(each, "styleLink")) == style), kind
            )
        shared: Element = self._kinds.get(kind, found)
        defined = [*shared.iter("{*}lvl"), *found.iter("{*}lvl")]
        levels = {int(attribute(level, "ilvl", "0")): level for level in defined}

        def start(at: int) -> int:
            return int(attribute(child(levels.get(at), "start"), default="1"))

        def shown(mark: re.Match[str]) -> str:
            at = int(mark[1]) - 1
            return _spelled(counts.get(at, start(at)), attribute(child(levels.get(at), "numFmt")))

        counts = self._counts[kind] = {at: count for at, count in self._counts[kind].items() if at <= depth}
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for restart in found.iter("{*}startOverride"):
            if attribute(restart.getparent(), "ilvl") == str(depth) and (key, depth) not in self._begun:
                counts[depth] = int(attribute(restart))
        self._begun.add((key, depth))
        if attribute(child(levels.get(depth), "numFmt")) == "bullet":
            return f"{'  ' * depth}- "
        text = re.sub(r"%(\d)", shown, attribute(child(levels.get(depth), "lvlText")))
        return f"{text} " if text else ""

    def _setting(self, properties: Element | None, name: str) -> str:
        """The paragraph's own, or else that of its style."""
        if properties is None:
            return ""
        style, seen = attribute(child(properties, "pStyle")), set[str]()
        while (
            not (value := attribute(child(properties, "numPr", name))) and style in self._styles.keys() - seen
        ):
            seen.add(style)
            properties, style = (
                child(self._styles[style], "pPr"),
                attribute(child(self._styles[style], "basedOn")),
            )
        return value


def _spelled(number: int, style: str) -> str:
    text = "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
    if style.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for value, letters in ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
