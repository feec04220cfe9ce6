"""OpenDocument's texts, spreadsheets and presentations. A cell holds its value as it is shown."""

from collections.abc import Iterator

from threads.attachments.extraction.extract import Flaws, paged, table_row
from threads.attachments.extraction.office.excel import sheet_text
from threads.attachments.extraction.office.marks import styled
from threads.attachments.extraction.office.package import Element, Package, attribute, child, name_of

SIGNS = {"tab": "\t", "line-break": "\n", "s": " "}
UNSEEN = {"tracked-changes", "note-citation", "binary-data", "page-number"}
MOST_REPEATS = 1_000


def read(package: Package, flaws: Flaws) -> Iterator[str]:
    if package.has("META-INF/manifest.xml") and b"encryption-data" in package.read("META-INF/manifest.xml"):
        flaws["encrypted"] = ""
        return
    roots = [package.xml(part) for part in ("content.xml", "styles.xml") if package.has(part)]
    reader, body = _Reader(package, roots, flaws), next(roots[0].iter("{*}body"))[0]
    if name_of(body) == "spreadsheet":
        for table in body.iterchildren("{*}table"):
            yield from sheet_text(attribute(table, "name"), reader.rows(table))
    elif name_of(body) == "presentation":
        for number, page in enumerate(body.iterchildren("{*}page"), 1):
            yield paged("Slide", number, reader.within(page).strip()) + "\n"
    else:
        yield from map(reader.text, body)
        yield from dict.fromkeys(map(reader.within, roots[-1].iter("{*}header", "{*}footer")))


class _Reader:
    def __init__(self, package: Package, roots: list[Element], flaws: Flaws) -> None:
        self._package, self._flaws = package, flaws
        styles = (style for root in reversed(roots) for style in root.iter("{*}style"))
        self._styles = {attribute(style, "name"): child(style, "text-properties") for style in styles}

    def within(self, element: Element) -> str:
        is_prose = name_of(element) in ("p", "h", "span", "a") or not len(element)
        inner = (self.text(each) + (each.tail or "") * is_prose for each in element)
        return (element.text or "") * is_prose + "".join(inner)

    def text(self, element: Element) -> str:
        match name := name_of(element):
            case "p" | "h":
                return f"{self._styled(element)}\n"
            case "span":
                return self._styled(element)
            case "a":
                text, address = self.within(element), attribute(element, "href")
                return text if address == text or address.startswith("#") else f"{text} <{address}>"
            case "list-item":
                return f"- {self.within(element)}"
            case "table":
                return "".join(map(table_row, self.rows(element)))
            case "note" | "annotation" | "notes":
                label = {"note": "Footnote", "annotation": "Comment", "notes": "Speaker's notes"}[name]
                return f" [{label}: {text}]" if (text := " ".join(self.within(element).split())) else ""
            case "creator" | "creator-initials" | "date" if name_of(element.getparent()) == "annotation":
                return ""
            case "checkbox":
                state = "☑" if attribute(element, "current-state") == "checked" else "☐"
                return f"{state} {attribute(element, 'label')}\n"
            case "object":
                return self._formula(attribute(element, "href").removeprefix("./"))
            case "image" if not attribute(element, "href").startswith("./ObjectReplacements"):
                self._flaws.setdefault("pictures", "")
                return "[Picture]"
        return SIGNS.get(name) or ("" if name in UNSEEN else self.within(element))

    def rows(self, table: Element) -> Iterator[list[str]]:
        for row in table:
            if name_of(row) in ("table-header-rows", "table-rows", "table-row-group"):
                yield from self.rows(row)
            elif name_of(row) == "table-row":
                cells = [
                    text for cell in row for text in [self.within(cell).strip()] * _repeats(cell, "columns")
                ]
                if any(cells):
                    yield from (list(cells) for _ in range(int(attribute(row, "number-rows-repeated", "1"))))

    def _styled(self, element: Element) -> str:
        style = self._styles.get(attribute(element, "style-name"))
        position = attribute(style, "text-position", "0")
        return styled(
            self.within(element),
            struck=attribute(style, "text-line-through-style", "none") != "none",
            raised=position.startswith(("super", *"123456789")),
            lowered=position.startswith(("sub", "-")),
        )

    def _formula(self, folder: str) -> str:
        if self._package.has(part := f"{folder}/content.xml"):
            for source in self._package.xml(part).iter("{*}annotation"):
                return str(source.text or "")
        self._flaws.setdefault("pictures", "")
        return "[Picture]"


def _repeats(element: Element, what: str) -> int:
    return min(int(attribute(element, f"number-{what}-repeated", "1")), MOST_REPEATS)
