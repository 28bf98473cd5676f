"""Find an .xlsx file's worksheets, and see how large they are before any cell is parsed."""

import re
import zipfile
from xml.etree import ElementTree

from metrics_lesson.report.limits import LIMITS, check_limit
from metrics_lesson.report.reading.row_runs import column_number, runs_of_rows
from metrics_lesson.report.reading.xml_blocks import read_blocks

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
    """Refuse a worksheet whose values span too many cells.

    Its stated dimension is no guide: formatting alone can swell it, and a program can leave it out.
    """
    if archive.getinfo(member).file_size > _BYTES_A_CELL * LIMITS["cells in a worksheet"]:
        with archive.open(member) as part:
            if stated := _DIMENSION.search(part.read(4096)):
                check_limit("cells in a worksheet", column_number(stated[1]) * int(stated[2]))
    cells = 0
    for run in runs_of_rows(read_blocks(archive, member, b"row")):
        cells += run.cells
        check_limit("cells in a worksheet", cells)
