"""An .xlsx file keeps all its text in one list, and a cell gives only a position in that list."""

import re
import zipfile
from array import array
from collections.abc import Iterator
from typing import IO

from metrics_lesson.report.limits import check_limit
from metrics_lesson.report.reading.xml_blocks import PREFIX, read_blocks

_MEMBER = "xl/sharedstrings.xml"
_ENTRY = re.compile(
    rb"""
    (?P<comment> <!-- .*? (?: --> | \Z ) )
    | <(?P<prefix>%b)si (?:\s[^<>/]*)?
      # Its text ends at the closing tag, unless that stands in a CDATA section.
      (?:/> | >(?P<text> (?: [^<]+ | <!\[CDATA\[ .*? (?:\]\]>|\Z) | <(?!/(?P=prefix)si\s*>) )* ) )
    """
    % PREFIX,
    re.VERBOSE | re.DOTALL,
)
_POSITION = re.compile(
    rb"""
    t \s*=\s* ["']s["'] (?P<attributes>[^<>]{0,500}) (?<!/)> \s*
    (?: <%(x)bf [^<>]* (?: /> | >[^<]*</%(x)bf> ) \s* )?  # A formula may come first.
    <%(x)bv [^<>]*> \s* (?P<position>\d{1,10}) \s* </%(x)bv>
    """
    % {b"x": PREFIX},
    re.VERBOSE,
)


class SharedStrings:
    """That list, in a temporary file, since most of it may belong to columns that are not used."""

    def __init__(self, archive: zipfile.ZipFile, file: IO[bytes]) -> None:
        self._file = file
        self._bounds = array("q", [0])
        for entry in _entries(archive):
            self._bounds.append(self._bounds[-1] + file.write(entry))

    def inlined(self, rows: bytes) -> Iterator[bytes]:
        """The XML of some rows, bit by bit, with each cell's text in place of its position."""
        start = 0
        for cell in _POSITION.finditer(rows):
            attributes, entry = cell["attributes"], self._entry(int(cell["position"]))
            yield b'%bt="inlineStr"%b><is>%b</is>' % (rows[start : cell.start()], attributes, entry)
            start = cell.end()
        yield rows[start:]

    def _entry(self, position: int) -> bytes:
        if position + 1 >= len(self._bounds):
            raise zipfile.BadZipFile("a cell's text is missing")
        start = self._file.seek(self._bounds[position])
        return self._file.read(self._bounds[position + 1] - start)


def _entries(archive: zipfile.ZipFile) -> Iterator[bytes]:
    """The XML of each text, in order. A workbook that has none may leave the list out."""
    members = {name.lower(): name for name in archive.namelist()}
    if _MEMBER not in members:
        return
    count = 0
    for block in read_blocks(archive, members[_MEMBER], b"si"):
        entries = [each["text"] or b"" for each in _ENTRY.finditer(block) if not each["comment"]]
        count += len(entries)
        check_limit("cells in a worksheet", count)
        yield from entries
