"""Find an .xlsx file's worksheets, and see how large they are before any cell is parsed."""

import re
import zipfile
from xml.etree import ElementTree

from metrics_lesson.report.limits import LIMITS, check_limit
from metrics_lesson.report.reading.xml_blocks import read_blocks

_REFERENCE = re.compile(rb""" r=["']([A-Z]{0,3})(\d{1,9})["']""")
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')
_BYTES_A_CELL = 20  # At least, with a value.


def worksheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """By its name, the member that holds each worksheet. None is found in other kinds of book."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link["Id"]: link["Target"].lstrip("/").removeprefix("xl/") for link in links}
    sheets = _elements(archive, "xl/workbook.xml", "sheet")
    return {sheet["name"]: f"xl/{targets[sheet['id']]}" for sheet in sheets}


def _elements(archive: zipfile.ZipFile, member: str, tag: str) -> list[dict[str, str]]:
    """The attributes of each element of one kind, without their namespaces."""
    with archive.open(member) as part:
        found = ElementTree.parse(part).iterfind(f".//{{*}}{tag}")
    return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]


def check_extent(archive: zipfile.ZipFile, member: str) -> None:
    """Refuse a worksheet whose values lie too far apart.

    Its stated dimension is no guide: formatting alone can swell it, and a program can leave it out.
    """
    if archive.getinfo(member).file_size > _BYTES_A_CELL * LIMITS["cells in a worksheet"]:
        with archive.open(member) as part:
            if stated := _DIMENSION.search(part.read(4096)):
                check_limit("cells in a worksheet", _column_number(stated[1]) * int(stated[2]))
    height = width = 0
    for block in read_blocks(archive, member, b"row"):
        for row in block.split(b"row>"):
            if (end := max(row.rfind(b"v>"), row.rfind(b"is>"))) < 0:
                continue
            last = _REFERENCE.match(row, max(row.rfind(b" r=", 0, end), 0))
            height = max(height, int(last[2])) if last else height + 1
            width = max(width, _column_number(last[1]) if last and last[1] else row.count(b"<c"))
        check_limit("cells in a worksheet", height * width)


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))
