"""Read the table in an Excel workbook."""

import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import IO
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl

from metrics_lesson.arrays import Booleans
from metrics_lesson.errors import InputError
from metrics_lesson.report.phrases import listed, quoted
from metrics_lesson.report.reading.books import Book
from metrics_lesson.report.reading.columns import Part, columns_of
from metrics_lesson.report.reading.header import (
    COPY,
    ROWS_TO_SAMPLE,
    copies_of,
    find_header,
    skipped_note,
)
from metrics_lesson.report.reading.scratch import Scratch
from metrics_lesson.report.reading.sheet import Sheet, fold, named_sheet
from metrics_lesson.report.reading.text import BLOCK

WORKBOOK_ERRORS = (
    *(fastexcel.FastExcelError, ElementTree.ParseError),
    KeyError,  # A member is missing.
)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Whether a zip file is a spreadsheet's own."""
    return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def read_workbook(stream: IO[bytes], sheet: str | None, scratch: Scratch) -> Sheet:
    """The named worksheet, or the only visible one that holds a table."""
    book = Book(stream, scratch)
    names = book.names if sheet is None else [_find(book, sheet)]
    for name in names:
        book.check_extent(name)
    if len(names) == 1:
        return _read(book, names[0], scratch)
    name = _only_table(book)
    note = f"Read the sheet {quoted(name)}, the only one that shows a table."
    return _read(book, name, scratch).noting(note)


def _read(book: Book, name: str, scratch: Scratch) -> Sheet:
    blocks = book.blocks(name)
    top = _take_top(blocks)
    rows = top.head(ROWS_TO_SAMPLE).fill_null("").rows()
    place = find_header(rows)
    names = dict(zip(top.columns, rows[place], strict=True))
    parts, copies = [], []
    for block in chain([top[place + 1 :]], blocks):
        parts.append(Part(scratch.keep(block), block.schema, block.height))
        copies.append(_copies_in(block, names))
    is_copy = np.concatenate(copies)
    columns = columns_of(parts)
    positions = [int(each) for each in columns]
    order = [str(each) for each in range(min(positions), max(positions) + 1)]
    header, places = [names.get(each, "") for each in order], np.arange(len(is_copy)) + place + 2
    table = named_sheet(header, [columns.get(each) for each in order], places, "row")
    return table.without(is_copy, COPY).noting(*skipped_note(rows[:place], "row"))


def _copies_in(block: pl.DataFrame, names: dict[str, str]) -> Booleans:
    """Which rows repeat the header. None can where a named column has no value."""
    held = {column: name for column, name in names.items() if column in block.columns}
    if any(name.strip() for column, name in names.items() if column not in held):
        return np.zeros(block.height, dtype=bool)
    return copies_of(list(held.values()), block.select(list(held)))


def _take_top(blocks: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Enough blocks to find the header in, as one."""
    top = pl.DataFrame()
    for block in blocks:
        top = pl.concat([top, block], how="diagonal")
        if top.height >= ROWS_TO_SAMPLE or top.estimated_size() > 2 * BLOCK:
            break
    return top.select(sorted(top.columns, key=int))


def _find(book: Book, wanted: str) -> str:
    for name in book.names:
        if fold(name) == fold(wanted):
            return name
    names = listed(map(quoted, book.names), most=40)
    raise InputError(f"There is no sheet {quoted(wanted)}. Give --sheet one of {names}.")


def _only_table(book: Book) -> str:
    tables = [name for name in book.names if _is_table(_take_top(book.blocks(name)))]
    visible = [name for name in tables if book.is_visible(name)]
    names = visible or tables or book.names
    if len(names) != 1:
        raise InputError(
            f"The workbook has the sheets {listed(map(quoted, names), most=40)}. "
            "Name the one with the predictions, with --sheet."
        )
    return names[0]


def _is_table(cells: pl.DataFrame) -> bool:
    """Whether the values span at least two columns and three rows."""
    if cells.width < 2:
        return False
    filled = np.flatnonzero(cells.select(pl.any_horizontal(pl.all().is_not_null())))
    return bool(filled[-1] - filled[0] >= 2)
