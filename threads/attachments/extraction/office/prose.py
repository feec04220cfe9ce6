"""Paragraphs, runs and tables, which Word and PowerPoint write under the same names."""

import re
from collections.abc import Callable, Iterator

from threads.attachments.extraction.extract import Flaws, table_row
from threads.attachments.extraction.office.equations import linear
from threads.attachments.extraction.office.marks import SYMBOL_FONTS, in_font, styled
from threads.attachments.extraction.office.package import Element, Package, attribute, child, is_on, name_of

SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
UNSEEN = {"pPr", "rPr", "tcPr", "sdtPr", "lstStyle", "del", "moveFrom", "Fallback"}
MOST_COLUMNS = 1_000
Notes = Callable[[str, str], str]


class Prose:
    """Reads the elements of one part. Tracked changes count as accepted."""

    def __init__(
        self,
        package: Package,
        part: str,
        flaws: Flaws,
        label: Callable[[Element | None], str] = lambda properties: "",
        note: Notes = lambda kind, id: "",
    ) -> None:
        self._package, self._flaws, self._label, self._note = package, flaws, label, note
        self._relations = package.relations(part)

    def within(self, element: Element) -> str:
        return "".join(map(self.text, element))

    def text(self, element: Element) -> str:
        match name := name_of(element):
            case "t":
                return str(element.text or "")
            case "r":
                return self._run(element)
            case "p" if any(child(element, "pPr", "rPr", gone) is not None for gone in ("del", "moveFrom")):
                return self.within(element)  # Its end is deleted, so it joins the next.
            case "altChunk":
                self._flaws["embedded"] = ""
                return "[An embedded document]\n"
            case "p":
                return f"{self._label(child(element, 'pPr'))}{self.within(element).replace('~~~~', '')}\n"
            case "tbl":
                return "".join(self._rows(element))
            case "oMath":
                return linear(element).strip()
            case "sym":
                return self._signs(chr(int(attribute(element, "char", "0"), 16)), attribute(element, "font"))
            case "hyperlink":
                return self._linked(self.within(element), element)
            case "instrText" | "fldSimple":
                address = re.search(r'HYPERLINK\s+"([^"]+)"', element.text or attribute(element, "instr"))
                return f"{f'<{address[1]}> ' if address else ''}{self.within(element)}"
            case "ffData":
                return _form_field(element)
            case "footnoteReference" | "endnoteReference" | "commentReference":
                return self._note(name.removesuffix("Reference"), attribute(element, "id"))
            case "pic" | "OLEObject":
                described = next(element.iter("{*}cNvPr"), None)
                self._flaws.setdefault("pictures", "")
                return f"[Picture{': ' * bool(alt := attribute(described, 'descr'))}{alt}]"
            case "chart" | "relIds":
                return self._graphic(attribute(element, "id") or attribute(element, "dm"))
        return SIGNS.get(name) or ("" if name in UNSEEN else self.within(element))

    def _run(self, run: Element) -> str:
        text = self.within(run)
        if (style := child(run, "rPr")) is None:
            return text
        font = attribute(child(style, "rFonts"), "ascii") or attribute(child(style, "latin"), "typeface")
        if font in SYMBOL_FONTS and child(run, "t") is not None:
            text = self._signs(text, font)
        elif font := attribute(child(style, "sym"), "typeface"):
            text = re.sub("[\uf000-\uf0ff]", lambda sign: self._signs(sign[0], font), text)
        if any(name_of(each).endswith("Reference") for each in run):
            return text
        position, baseline = attribute(child(style, "vertAlign")), style.get("baseline", "0")
        text = styled(
            text,
            struck=is_on(child(style, "strike"))
            or is_on(child(style, "dstrike"))
            or style.get("strike", "noStrike") != "noStrike",
            raised=position == "superscript" or baseline[:1] in "123456789",
            lowered=position == "subscript" or baseline.startswith("-"),
        )
        return self._linked(text, child(style, "hlinkClick"))

    def _signs(self, text: str, font: str) -> str:
        if "\ufffd" in (text := in_font(text, font)):
            self._flaws["unknown_symbols"] = font[:60]
        return text

    def _linked(self, text: str, link: Element | None) -> str:
        relation = self._relations.get(attribute(link, "id"))
        is_new = relation and relation.kind == "hyperlink" and relation.target != text.strip()
        return f"{text} <{relation.target}>" if relation and is_new else text

    def _rows(self, table: Element) -> Iterator[str]:
        """A cell that spans rows is repeated in each. One that spans columns stands in the first."""
        above: list[str] = []
        for row in _members(table, "tr"):
            if child(row, "trPr", "del") is not None:
                continue
            cells = [""] * _count(child(row, "trPr", "gridBefore"), 0)
            for cell in _members(row, "tc"):
                merge = child(cell, "tcPr", "vMerge")
                goes_on = cell.get("vMerge") in ("1", "true") or (
                    merge is not None and attribute(merge) != "restart"
                )
                cells.append(above[len(cells)] if goes_on and len(cells) < len(above) else self.within(cell))
                cells += [""] * (_count(child(cell, "tcPr", "gridSpan"), 1) - 1)
            yield table_row(above := cells)

    def _graphic(self, id: str) -> str:
        """A chart's figures, or a diagram's words."""
        if not ((relation := self._relations.get(id)) and self._package.has(relation.target)):
            return ""
        root = self._package.xml(relation.target)
        words = " ".join(filter(None, (each.text for each in root.iter("{*}t"))))
        rows = []
        for series in root.iter("{*}ser"):
            names, values = (
                _points(series, "cat") or _points(series, "xVal"),
                _points(series, "val") or _points(series, "yVal"),
            )
            pairs = (f"{names.get(index, index)}: {value}" for index, value in values.items())
            rows.append(table_row(["".join(_points(series, "tx").values()), *pairs]))
        return f"[{'Chart' if rows else 'Diagram'}: {words}]\n{''.join(rows)}"


def _members(element: Element, name: str) -> Iterator[Element]:
    """Also those inside content controls."""
    for each in element:
        if name_of(each) == name:
            yield each
        elif name_of(each) in ("sdt", "sdtContent", "customXml"):
            yield from _members(each, name)


def _count(element: Element | None, default: int) -> int:
    return min(int(attribute(element) or default), MOST_COLUMNS)


def _points(series: Element, name: str) -> dict[str, str]:
    found = () if (data := child(series, name)) is None else data.iter("{*}v")
    return {value.getparent().get("idx", ""): value.text or "" for value in found}


def _form_field(field: Element) -> str:
    if (box := child(field, "checkBox")) is not None:
        state = child(box, "checked")
        return "☑" if is_on(child(box, "default") if state is None else state) else "☐"
    if (choice := child(field, "ddList")) is not None:
        chosen = int(attribute(child(choice, "result")) or attribute(child(choice, "default")) or 0)
        return "".join([*map(attribute, choice.iter("{*}listEntry"))][chosen : chosen + 1])
    return ""
