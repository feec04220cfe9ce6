"""Excel's workbooks: every sheet under its name, as a table."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from itertools import repeat
from typing import Any

from threads.attachments.extraction.extract import Flaws, table_row
from threads.attachments.extraction.office.cells import shown
from threads.attachments.extraction.office.package import Package, attribute

UNCALCULATED = re.compile(rb"<c (?![^>]*t=\"str\")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>")


def read(data: bytes, package: Package, flaws: Flaws) -> Iterator[str]:
    import openpyxl

    @cache
    def book(*, formulas: bool) -> Any:
        return openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=not formulas)

    def rows(name: str, *, formulas: bool = False) -> Any:
        sheet = book(formulas=formulas)[name]
        sheet.reset_dimensions()  # Some programs write wrong ones.
        return sheet.iter_rows()

    def text(cell: Any, formula: Any) -> str:
        if cell.value is None and formula is not None and formula.data_type == "f":
            flaws["uncalculated"] = ""
            return str(getattr(formula.value, "text", formula.value))
        return "" if cell.value is None else shown(cell.value, cell.number_format)

    try:
        is_understood = bool(book(formulas=False).sheetnames)
    except (KeyError, TypeError, ValueError, OSError):
        is_understood = False
    if not is_understood:  # Strict Open XML, or styles that openpyxl refuses.
        yield from read_values(data, flaws)
        return
    relations = package.relations(package.main)
    for entry in package.xml(package.main).iter("{*}sheet"):
        name, relation = entry.get("name"), relations.get(attribute(entry, "id"))
        if relation is None or relation.kind != "worksheet":
            continue
        formulas = (
            rows(name, formulas=True) if UNCALCULATED.search(package.read(relation.target)) else repeat(())
        )
        table = (
            [*map(text, row, other or repeat(None))] for row, other in zip(rows(name), formulas, strict=False)
        )
        yield from sheet_text(name, table, hidden=entry.get("state", "visible") != "visible")
        for part in package.related(relation.target, "comments"):
            for comment in package.xml(part).iter("{*}comment"):
                words = " ".join("".join(each.text or "" for each in comment.iter("{*}t")).split())
                yield f"[Comment on {comment.get('ref')}: {words}]\n"


def read_values(data: bytes, flaws: Flaws) -> Iterator[str]:
    """Also of XLS and XLSB."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    flaws["plain_numbers"] = ""
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    for sheet in book.sheets_metadata:
        rows = ([*map(shown, row)] for row in book.get_sheet_by_name(sheet.name).to_python())
        yield from sheet_text(sheet.name, rows, hidden=sheet.visible != SheetVisibleEnum.Visible)


def sheet_text(name: str, rows: Iterable[list[str]], *, hidden: bool = False) -> Iterator[str]:
    yield f"\n[Sheet: {name}{', hidden' * hidden}]\n"
    for cells in rows:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield table_row(cells)
