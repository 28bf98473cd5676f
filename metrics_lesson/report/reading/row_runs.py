"""Cut a worksheet's XML into runs of rows that each span a small rectangle.

The library that parses cells makes room for the whole rectangle round their values. A stray cell
far from the table would cost gigabytes, unless its row is parsed apart.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from metrics_lesson.report.reading.xml_blocks import PREFIX

MOST_CELLS = 1_000_000

_START_OF_ROWS = re.compile(rb"<(%b)sheetData(?:\s[^<>]*)?(?<!/)>" % PREFIX)
_FIRST_ROW = re.compile(rb"<%brow(?=[\s/>])" % PREFIX)
_ROW_NUMBER = rb"""(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["'](\d{1,9}))?"""
_END_OF_CELL = re.compile(rb"</%bc\s*>" % PREFIX)
_COLUMN = re.compile(rb""" r=["']([A-Z]{1,3})""")


class Run(NamedTuple):
    """Consecutive rows: the number of the first, the cells in their rectangle, and their XML."""

    first_row: int
    cells: int
    xml: bytes


def runs_of_rows(blocks: Iterable[bytes]) -> Iterator[Run]:
    """Every row that has a value, from a worksheet in blocks that each end between two rows."""
    number = 0
    for block in _inside_sheet_data(iter(blocks)):
        if not (tag := _FIRST_ROW.search(block)):
            continue
        numbers, starts = [], []
        # A pattern that opens with the tag as it is written is many times as fast.
        for row in re.finditer(tag[0] + _ROW_NUMBER, block):
            number = int(row[1]) if row[1] else number + 1
            numbers.append(number)
            starts.append(row.start())
        rows = [block[start:end] for start, end in pairwise([*starts, len(block)])]
        yield from _runs(rows, numbers, [_width(row) for row in rows])


def _inside_sheet_data(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The blocks, less what comes before and after the rows. A chart's sheet has no rows."""
    first = next(blocks)
    if not (opening := _START_OF_ROWS.search(first)):
        return
    for block in chain([first[opening.end() :]], blocks):
        rows, closing, _ = block.partition(b"</%bsheetData" % opening[1])
        yield rows
        if closing:
            return
    raise zipfile.BadZipFile("a worksheet is cut short")


def _runs(rows: list[bytes], numbers: list[int], widths: list[int]) -> Iterator[Run]:
    """The rows as one run if their rectangle is small, and otherwise half by half."""
    cells = (max(numbers) - min(numbers) + 1) * max(widths)
    if cells > MOST_CELLS and len(rows) > 1:
        for half in (slice(len(rows) // 2), slice(len(rows) // 2, None)):
            yield from _runs(rows[half], numbers[half], widths[half])
    elif cells:
        yield Run(min(numbers), cells, b"".join(rows))


def _width(row: bytes) -> int:
    """About the column of a row's last value. It is 0 only if there is none."""
    end = row.rfind(b"c>")
    if end < 0 and not _END_OF_CELL.search(row):
        return 0
    place = _COLUMN.match(row, row.rfind(b" r=", 0, end))
    # Cells that do not name their place follow one another.
    return column_number(place[1]) if place else max(row.count(b"<c") + row.count(b":c") // 2, 1)


@cache
def column_number(letters: bytes) -> int:
    """1 for A, 27 for AA."""
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))
