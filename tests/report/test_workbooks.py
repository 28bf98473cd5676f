"""A worksheet is read in blocks, and neither the cuts nor a program's way with XML show."""

import io
import re
import zipfile

import numpy as np
import polars as pl
import pytest

from metrics_lesson import InputError
from metrics_lesson.report.limits import LIMITS
from metrics_lesson.report.reading import row_runs, xml_blocks
from metrics_lesson.report.reading.books import Book
from metrics_lesson.report.reading.files import open_table
from metrics_lesson.report.reading.scratch import Scratch
from tests.report.files import dropped, edited, read, workbook, zipped

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
HEIGHT = 260  # More than are searched for the header.
COLUMNS = {
    "truth": ["spam", "ham"] * (HEIGHT // 2),
    "a": [str((row + 1) / 512) for row in range(HEIGHT)],
    "note": [f"note {row}" for row in range(HEIGHT)],
}
ROWS = [[truth, float(a), note] for truth, a, note in zip(*COLUMNS.values(), strict=True)]
BOOK = workbook(scores=[list(COLUMNS), *ROWS])


@pytest.fixture(params=[2000, xml_blocks.BLOCK], ids=["in many blocks", "in one"])
def load(request, monkeypatch, tmp_path):
    """Gives a workbook's columns and the numbers of its rows."""
    monkeypatch.setattr(xml_blocks, "BLOCK", request.param)

    def columns_and_places(book):
        (tmp_path / "book").write_bytes(book)
        with open_table(tmp_path / "book") as table:
            columns = {name: table.column(name).to_list() for name in table.columns}
            return columns, table.places.tolist()

    return columns_and_places


def rewritten(*changes):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for member, pattern, replacement in changes:
        members[member], count = re.subn(pattern, replacement, members[member])
        assert count
    return zipped(members)


SPELLINGS = {
    "as Excel writes it": [],
    "other quotes and spaces": [(SHEET, 't="s"', "t = 's'")],
    "indented": [(SHEET, "><", ">\n  <"), (STRINGS, "(</?si>)", r"\n  \1")],
    "prefixed": [(member, r"<(/?)(\w)", r"<\1x:\2") for member in (SHEET, STRINGS)],
    "no references": [(SHEET, r' r="\w+"', "")],
    "formulas": [(SHEET, 't="s">', 't="s"><f>D1&amp;"s"</f>')],
    "a comment": [(STRINGS, "<si><t>ham", "<!-- <si><t>egg</t></si> --><si><t>ham")],
    "a button": [(SHEET, "</worksheet>", "<xdr:row>1</xdr:row><xdr:rowOff/>" * 200 + r"\g<0>")],
    "formatted rows below": [(SHEET, "</sheetData>", '<row><c s="0"/></row>' * 500 + r"\g<0>")],
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_cells(load, spelling):
    assert load(rewritten(*SPELLINGS[spelling])) == (COLUMNS, list(range(2, HEIGHT + 2)))


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("<si/>", None),
        ('<si><t>&lt;circle r="900000"/> row></t></si>', '<circle r="900000"/> row>'),
        ("<si><t><![CDATA[a</si><si>b]]></t></si>", "a</si><si>b"),
        ("<si><r><t>1 &lt;</t></r><r><t>2</t></r><rPh><t>reading aid</t></rPh></si>", "1 <2"),
    ],
)
def test_an_unusual_text_shifts_no_other(load, entry, text):
    columns, _ = load(rewritten((STRINGS, "<si><t>note 0</t></si>", entry)))
    assert [note or None for note in columns["note"]] == [text, *COLUMNS["note"][1:]]


def test_a_cell_keeps_its_column_when_its_type_comes_first(load):
    type_first = SHEET, r'<c (r="\w+") t="s">', r'<c t="s" \1>'
    columns, _ = load(rewritten(type_first, (SHEET, '<c r="B2">.*?</c>', "")))
    assert columns == COLUMNS | {"a": [None, *COLUMNS["a"][1:]]}


def test_columns_and_rows_stay_in_place_round_gaps(load):
    short, late = [row[:2] for row in ROWS[220:]], [None, None, None, None, "seen"]
    rows = [list(COLUMNS), *ROWS[:220], *[[]] * 30, *short, late]
    columns, places = load(workbook(scores=[[], *([None, *row] for row in rows)]))
    assert columns["a"] == [*COLUMNS["a"][:220], *[None] * 30, *COLUMNS["a"][220:], None]
    assert columns["note"] == COLUMNS["note"][:220] + [None] * 71
    assert list(columns.values())[3:] == [[None] * 290 + ["seen"]]
    assert places == list(range(3, 294))


def test_an_empty_sheet_with_a_button_is_no_table(load):
    book = workbook(cover=[], scores=[list(COLUMNS), *ROWS])
    button = {"</worksheet>": "<xdr:row>1</xdr:row><xdr:pic></xdr:pic></worksheet>"}
    assert load(edited(book, SHEET, button))[0] == COLUMNS


def test_a_late_copy_of_the_header_is_dropped(monkeypatch):
    monkeypatch.setattr(xml_blocks, "BLOCK", 2000)
    data = read(workbook(scores=[list(COLUMNS), *ROWS] * 2), positive="spam")
    assert dropped(data) == {"a copy of the header": [HEIGHT + 2]}


@pytest.mark.parametrize(
    "damage",
    [(SHEET, '<row r="250".*', ""), (STRINGS, "<si><t>note 259</t></si>", "")],
    ids=["cut short", "a text lost"],
)
def test_a_damaged_worksheet_is_not_read_in_part(load, damage):
    with pytest.raises(InputError, match="Cannot read the file as a workbook"):
        load(rewritten(damage))


def test_a_row_in_the_wrong_block_shifts_no_other(monkeypatch):
    monkeypatch.setattr(xml_blocks, "BLOCK", 2000)
    with pytest.raises(InputError, match="rows are out of order"):
        read(rewritten((SHEET, '(<row r="20".*?</row>)(.*)(</sheetData>)', r"\2\1\3")))


def test_no_block_holds_much_of_an_unused_column(monkeypatch):
    monkeypatch.setattr(xml_blocks, "BLOCK", 20_000)
    with Scratch() as scratch:
        book = Book(io.BytesIO(rewritten((STRINGS, "note ", "long " * 400))), scratch)
        blocks = list(book.blocks("scores"))
    assert pl.concat(blocks)["2"].str.len_bytes().sum() > 500_000
    assert max(block["2"].str.len_bytes().sum() for block in blocks) < 30_000


def test_a_stray_cell_in_the_far_corner_is_passed_over_without_filling_memory():
    stray = SHEET, "</sheetData>", r'<row r="200000"><c r="ZZ200000"><v>1</v></c></row>\g<0>'
    book = rewritten(stray)
    with Scratch() as scratch:
        blocks = list(Book(io.BytesIO(book), scratch).blocks("scores"))
    assert sum(block.height for block in blocks) == 200_000
    assert sum(block.height * block.width for block in blocks) < 210_000
    assert read(book, positive="spam", scores=["a"]).rows == HEIGHT


def test_a_text_counts_towards_the_limit_each_time_it_is_used(monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes unpacked", 200_000)
    with pytest.raises(InputError, match="bytes unpacked"):
        read(rewritten((STRINGS, "spam", "spam" * 1000)))


def test_a_remark_beside_the_last_row_changes_nothing(monkeypatch):
    monkeypatch.setattr(xml_blocks, "BLOCK", 2000)
    rows = [list(COLUMNS), *ROWS * 3, [*ROWS[0], None, "seen"]]
    data = read(workbook(scores=rows), positive="spam")
    assert (list(data.models), data.rows) == (["a"], 3 * HEIGHT + 1)


@pytest.mark.parametrize("seed", range(10))
def test_scattered_cells_come_back_in_their_places(monkeypatch, seed):
    monkeypatch.setattr(xml_blocks, "BLOCK", 600)
    monkeypatch.setattr(row_runs, "MOST_CELLS", 40)
    rng = np.random.default_rng(seed)
    cells = {
        (int(row), int(column)): f"text {row} {column}" if rng.random() < 0.5 else int(row + column)
        for row, column in rng.integers([60, 30], size=(25, 2))
    }
    rows = [[cells.get((row, column)) for column in range(30)] for row in range(60)]
    with Scratch() as scratch:
        blocks = Book(io.BytesIO(workbook(scores=rows)), scratch).blocks("scores")
        found = pl.concat(blocks, how="diagonal")
    assert {
        (row, int(column.name)): cell
        for column in found
        for row, cell in enumerate(column)
        if cell is not None
    } == {place: str(cell) for place, cell in cells.items()}
