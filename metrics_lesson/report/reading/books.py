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
from itertools import chain, pairwise
from typing import IO

import fastexcel
import polars as pl

from metrics_lesson.report.limits import check_limit, check_shape
from metrics_lesson.report.reading.scratch import Scratch
from metrics_lesson.report.reading.shared_strings import SharedStrings
from metrics_lesson.report.reading.worksheets import check_extent, worksheet_parts
from metrics_lesson.report.reading.xml_blocks import cut_between, read_blocks

_SETTINGS = {"_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
_OPENING, _CLOSING = b"<worksheet><sheetData>", b"</sheetData></worksheet>"
# The library starts at the first row that has a value, so one is put just above each later block.
_MARK = "the row above the block"
_MARKED_ROW = '<row r="{0}"><c r="A{0}" t="str"><v>{1}</v></c></row>'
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
        book = self._holding(name, _OPENING + _CLOSING) if self._members else self._whole
        return book.load_sheet(name, header_row=None, dtypes="string").visible == "visible"

    def blocks(self, name: str) -> Iterator[pl.DataFrame]:
        """Every row down to the last value, as text. A column's name is its position, from 0."""
        if not self._members:
            yield _cells(self._whole, name, skip_rows=0)
            return
        above = 0
        for opening, rows in self._pieces(name):
            if above:
                marked_row = _MARKED_ROW.format(above, _MARK).encode()
                block = _below_mark(_cells(self._holding(name, opening + marked_row + rows), name))
            else:
                block = _cells(self._holding(name, opening + rows), name, skip_rows=0)
            above += block.height
            check_shape(above, block.width)
            if block.height:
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

    def _pieces(self, name: str) -> Iterator[tuple[bytes, bytes]]:
        """Each block's XML, with the tags that the cuts took from it."""
        written = read_blocks(self._archive, self._members[name], b"row")
        with_text = cut_between(chain.from_iterable(map(self._strings.inlined, written)), b"row")
        size = 0
        for rows, following in pairwise(chain(with_text, [b""])):
            opening = _OPENING if size else b""
            check_limit("bytes unpacked", size := size + len(rows))
            yield opening, _ERROR.sub(rb"\1#N/A", rows) + (_CLOSING if following else b"")

    def _holding(self, name: str, worksheet: bytes) -> fastexcel.ExcelReader:
        """The workbook with this for one of its worksheets, and without the others."""
        with zipfile.ZipFile(packed := io.BytesIO(self._settings), "a") as small:
            small.writestr(self._members[name], worksheet)
        return fastexcel.read_excel(packed.getvalue())


def _cells(book: fastexcel.ExcelReader, name: str, skip_rows: int | None = None) -> pl.DataFrame:
    sheet = book.load_sheet(name, header_row=None, skip_rows=skip_rows, dtypes="string")
    check_shape(sheet.height, sheet.width)
    # The library rounds a number that it turns into text, which would make ties.
    exact = book.load_sheet(name, header_row=None, skip_rows=skip_rows, dtypes="float").to_polars()
    return sheet.to_polars().select(
        pl.when(pl.col(column.name).cast(pl.Float64, strict=False) != exact[column.name])
        .then(exact[column.name].cast(pl.String))
        .otherwise(pl.col(column.name))
        .alias(str(column.absolute_index))
        for column in sheet.selected_columns
    )


def _below_mark(block: pl.DataFrame) -> pl.DataFrame:
    mark, *beside = block.row(0)
    if mark != _MARK or any(beside):
        raise zipfile.BadZipFile("its rows are out of order")
    below = block[1:]
    return below.drop("0") if below.width > 1 and not below["0"].count() else below
