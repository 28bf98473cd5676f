"""Get a worksheet's cells a block of rows at a time.

The library that parses them takes a whole worksheet into memory, unused columns too. So it is
given a series of small workbooks, each of which holds the next rows and their text.
"""

import io
import re
import shutil
import zipfile
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import IO

import fastexcel
import polars as pl

from metrics_lesson.report.limits import check_limit, check_shape
from metrics_lesson.report.reading.row_runs import Run, runs_of_rows
from metrics_lesson.report.reading.scratch import Scratch
from metrics_lesson.report.reading.shared_strings import SharedStrings
from metrics_lesson.report.reading.worksheets import check_extent, worksheet_parts
from metrics_lesson.report.reading.xml_blocks import cut_between, read_blocks

_SETTINGS = {"_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
_WORKSHEET = b"<worksheet><sheetData>%b</sheetData></worksheet>"
_BLANK_ROWS_AT_ONCE = 10_000
# The library starts at the first row that has a value, so one is put just above a block.
_MARK = b"the row above the block"
_MARKED_ROW = b'<row r="%d"><c r="A%d" t="str"><v>' + _MARK + b"</v></c></row>"
# It knows only Excel's older errors, and stops at one such as #SPILL!.
_ERROR = re.compile(rb'( t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>)#[A-Z_]+!(?=</v>)')


class Book:
    """A workbook. One that is not an .xlsx file cannot be cut, and has one block for each sheet."""

    def __init__(self, stream: IO[bytes], scratch: Scratch) -> None:
        self._stream, self._scratch = stream, scratch
        self._archive = scratch.enter_context(zipfile.ZipFile(stream))
        check_limit("bytes unpacked", sum(part.file_size for part in self._archive.infolist()))
        self._members = worksheet_parts(self._archive)
        self.names = list(self._members) or self._whole.sheet_names

    def check_extent(self, name: str) -> None:
        """Refuse a worksheet that is too large."""
        if self._members:
            check_extent(self._archive, self._members[name])

    def is_visible(self, name: str) -> bool:
        """Whether the worksheet's tab is shown."""
        book = self._holding(name, b"") if self._members else self._whole
        return book.load_sheet(name, header_row=None, dtypes="string").visible == "visible"

    def blocks(self, name: str) -> Iterator[pl.DataFrame]:
        """Every row down to the last value, as text.

        A block has the columns in which it has values, named by their positions from 0.
        """
        if not self._members:
            yield _cells(self._whole, name, skip_rows=0)
            return
        above = 0
        for run in runs_of_rows(self._with_text(name)):
            if run.first_row <= above:
                raise zipfile.BadZipFile("its rows are out of order")
            block = self._parse(name, run)
            if block.is_empty():
                continue
            blank_rows = run.first_row - 1 - above
            above += blank_rows + block.height
            check_shape(above, block.width)
            yield from block.select(pl.first()).clear(blank_rows).iter_slices(_BLANK_ROWS_AT_ONCE)
            yield block

    @cached_property
    def _whole(self) -> fastexcel.ExcelReader:
        self._stream.seek(0)
        return fastexcel.read_excel(self._stream.read())

    @cached_property
    def _strings(self) -> SharedStrings:
        return SharedStrings(self._archive, self._scratch.file())

    @cached_property
    def _settings(self) -> bytes:
        """The workbook without cells or text. Its styles still say which numbers are dates."""
        members = [name for name in self._archive.namelist() if name.lower() in _SETTINGS]
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as small:
            for member in set(members):
                with self._archive.open(member) as part, small.open(member, "w") as copy:
                    shutil.copyfileobj(part, copy)
        return packed.getvalue()

    def _with_text(self, name: str) -> Iterator[bytes]:
        """A worksheet's XML in blocks, with each cell's text in place."""
        written = read_blocks(self._archive, self._members[name], b"row")
        size = 0
        for block in cut_between(chain.from_iterable(map(self._strings.inlined, written)), b"row"):
            size += len(block)
            check_limit("bytes unpacked", size)
            yield block

    def _parse(self, name: str, run: Run) -> pl.DataFrame:
        rows = _ERROR.sub(rb"\1#N/A", run.xml)
        if run.first_row == 1:
            return _cells(self._holding(name, rows), name, skip_rows=0)
        book = self._holding(name, _MARKED_ROW % (run.first_row - 1, run.first_row - 1) + rows)
        marked = _cells(book, name)
        if marked.item(0, 0) != _MARK.decode():
            raise zipfile.BadZipFile("its rows are out of order")
        return _filled_columns(marked[1:])

    def _holding(self, name: str, rows: bytes) -> fastexcel.ExcelReader:
        """The workbook with only these rows in one worksheet, and without the others."""
        with zipfile.ZipFile(packed := io.BytesIO(self._settings), "a") as small:
            small.writestr(self._members[name], _WORKSHEET % rows)
        return fastexcel.read_excel(packed.getvalue())


def _cells(book: fastexcel.ExcelReader, name: str, skip_rows: int | None = None) -> pl.DataFrame:
    sheet = book.load_sheet(name, header_row=None, skip_rows=skip_rows, dtypes="string")
    check_shape(sheet.height, sheet.width)
    text = _filled_columns(sheet.to_polars())
    positions = {column.name: str(column.absolute_index) for column in sheet.selected_columns}
    # The library rounds a number that it turns into text, which would make ties.
    exact = book.load_sheet(name, header_row=None, skip_rows=skip_rows, dtypes="float").to_polars()
    return text.select(
        pl.when(pl.col(column).cast(pl.Float64, strict=False) != exact[column])
        .then(exact[column].cast(pl.String))
        .otherwise(pl.col(column))
        .alias(positions[column])
        for column in text.columns
    )


def _filled_columns(cells: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([column for column in cells if column.count()])
