"""Turns the words of a page into lines of text, and keeps a table's values in their columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from threads.attachments.extraction.extract import table_row

COLUMN_GAP = 1.2
"""In heights of a word. Justified text has smaller gaps."""
LINES_BETWEEN_ROWS = 2
ROW_GAP = 2
"""In heights of a word. What stands further apart, such as the head of the page, is no part of a table."""


@dataclass(slots=True)
class Word:
    """Or several that stand together. `top` is less than `bottom`."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    def overlap(self, other: "Word") -> float:
        """From side to side. A gap is negative."""
        return min(self.right, other.right) - max(self.left, other.left)

    def widen(self, other: "Word") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)


Line = list[Word]


def rejoined(lines: list[Line]) -> list[Line]:
    """A PDF's line may come in pieces, where it has a wide gap."""
    whole: list[Line] = []
    for line in filter(None, lines):
        end, word = whole[-1][-1] if whole else None, line[0]
        if end and word.left >= end.right and abs(word.bottom - end.bottom) < (word.bottom - word.top) / 3:
            whole[-1] += line
        else:
            whole.append(line)
    return whole


def insert(lines: list[Line], word: Word) -> None:
    """Put a field's value or a note where it stands on the page."""
    beside = [line for line in lines if word.top <= (line[0].top + line[0].bottom) / 2 <= word.bottom]
    if beside:
        line = max(beside, key=lambda line: max(map(word.overlap, line)))
        line.insert(sum(other.left <= word.left for other in line), word)
    else:
        lines.insert(next((n for n, line in enumerate(lines) if line[0].top > word.top), len(lines)), [word])


def append(lines: list[Line], address: Word) -> None:
    """Put a link's address after the last word that it covers, unless those words spell it."""
    covered = [
        word
        for line in lines
        if address.top <= (line[0].top + line[0].bottom) / 2 <= address.bottom
        for word in line
        if word.overlap(address) > (word.right - word.left) / 3
    ]
    if not covered:
        insert(lines, address)
    elif not any(address.text.strip("<>") in word.text for word in covered):
        covered[-1].text += f" {address.text}"


def text_of(lines: Sequence[Line]) -> str:
    return "".join(_written([_cells(line) for line in lines])).strip("\n")


def _cells(line: Line) -> Line:
    cells = [line[0]]
    for word in line[1:]:
        if -cells[-1].overlap(word) > COLUMN_GAP * max(word.bottom - word.top, 1):
            cells.append(word)
        else:
            cells[-1].text += f" {word.text}"
            cells[-1].widen(word)
    return cells


def _written(lines: list[Line]) -> Iterator[str]:
    start = 0
    while start < len(lines):
        last = _last_row(lines, start)
        if last > start:
            yield from _table(lines[start : last + 1])
        else:
            yield "   ".join(cell.text for cell in lines[start]) + "\n"
        start = last + 1


def _last_row(lines: list[Line], start: int) -> int:
    """Of the table that begins there. The further lines of a wrapped cell have one cell each."""
    last, first_cell, bottom = start, lines[start][0], lines[start][0].bottom
    for at in range(start + 1, len(lines) if len(lines[start]) > 1 else 0):
        cell = lines[at][0]
        if at - last > 1 + LINES_BETWEEN_ROWS or cell.top - bottom > ROW_GAP * (cell.bottom - cell.top):
            break
        if len(lines[at]) > 1 or (last > start and cell.left > first_cell.right):
            last = at
        bottom = max(bottom, cell.bottom)
    return last


def _table(rows: list[Line]) -> Iterator[str]:
    columns = _columns(rows)
    for row in rows:
        cells = [""] * len(columns)
        for cell in row:
            cells[max(range(len(columns)), key=lambda n: cell.overlap(columns[n]))] += f" {cell.text}"
        yield table_row(cells)


def _columns(rows: list[Line]) -> list[Word]:
    """The fullest rows say where the columns are. A cell that spans several changes none."""
    columns: list[Word] = []
    for row in sorted(rows, key=len, reverse=True):
        is_full = len(row) == len(columns)
        for number, cell in enumerate(row):
            met = [column for column in columns if cell.overlap(column) > 0]
            if len(met) == 1 and len(row) > 1:
                met[0].widen(cell)
            elif is_full and not met:
                columns[number].widen(cell)
            elif not met:
                columns.append(Word("", cell.left, cell.right, 0, 0))
        columns.sort(key=lambda column: column.left)
    return columns
