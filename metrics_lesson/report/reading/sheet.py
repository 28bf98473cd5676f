"""A table as it was read, which remembers where each row came from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
import polars as pl

from metrics_lesson.arrays import Array, Booleans
from metrics_lesson.errors import InputError
from metrics_lesson.report.limits import check_limit
from metrics_lesson.report.phrases import first_line, listed, quoted
from metrics_lesson.report.reading.columns import Column

SAMPLE_ROWS = 500
POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)

Numbers = Literal["typed", "written", "written with decimal commas"]


class Dropped(NamedTuple):
    """Rows that were left out for one reason, by their places in the input."""

    reason: str
    places: Array


@dataclass(frozen=True, eq=False)
class Sheet:
    """Named columns whose cells are not yet understood, nor loaded until `column` asks for them.

    Attributes:
        columns: By name, every column of the input.
        indices: Each row's position in those columns, from 0.
        places: Each row's line in the file, or row in the worksheet or data frame, from 1.
        unit: "line" or "row", whichever the places count.
        notes: What was assumed in reading.
        dropped: The rows that have been left out so far.
        numbers: Whether the format has a type for numbers, or else how the file writes them.
    """

    columns: dict[str, Column]
    indices: Array
    places: Array
    unit: str
    notes: tuple[str, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    numbers: Numbers = "typed"

    def column(self, name: str) -> pl.Series:
        """Load one column's cells in the rows that are left. Nothing is kept for the next call."""
        if not self.columns[name].is_plain:
            raise InputError(f"{quoted(name)} is not one column. Give one value for each row.")
        span = int(self.indices[-1]) + 1 if len(self.indices) else 0
        query = self.columns[name].head(span)
        if 2 * len(self.indices) < span:  # For a few rows, the rest need never be in memory.
            is_wanted = pl.nth(0).is_in(pl.Series(self.indices, dtype=pl.UInt32).implode())
            query = query.select(cell=pl.all()).with_row_index().filter(is_wanted).select("cell")
        try:
            cells = query.collect(engine="streaming").to_series()
        except POLARS_ERRORS as error:
            raise _unreadable(name, first_line(error)) from None
        if len(cells) == span > len(self.indices):
            cells = cells.gather(self.indices)
        if len(cells) != len(self.indices):
            raise _unreadable(name, "it has fewer rows than the file says")
        return cells.rename(name)

    def sample(self, name: str) -> pl.Series:
        """A column's first cells, to see whether it is worth loading. Empty if unreadable."""
        try:
            return self.only(slice(SAMPLE_ROWS)).column(name)
        except InputError:
            return pl.Series(name, [], pl.Binary)

    def only(self, rows: Booleans | slice) -> Self:
        """Some of the rows, to look at. `without` is for dropping rows."""
        return replace(self, indices=self.indices[rows], places=self.places[rows])

    def without(self, rows: Booleans, reason: str) -> Self:
        """The sheet with some rows dropped. This is the only way to lose one, so none is silent."""
        if not rows.any():
            return self
        dropped = (*self.dropped, Dropped(reason, self.places[rows]))
        return replace(self.only(~rows), dropped=dropped)

    def noting(self, *notes: str) -> Self:
        """The sheet with more assumptions on record."""
        return replace(self, notes=(*self.notes, *notes))

    def closed(self) -> Self:
        """The record of the rows alone, which holds no cells and can outlive the file."""
        return replace(self, columns={}, indices=np.empty(0, dtype=np.int32))

    def where(self, rows: Booleans) -> str:
        """The place of the first of some rows, as in "line 7"."""
        return f"{self.unit} {self.places[rows.argmax()]}"

    def find(self, name: str, option: str) -> str:
        """The column that the user means, whatever its spaces and letter case."""
        columns = self.columns
        matches = [name] if name in columns else [c for c in columns if fold(c) == fold(str(name))]
        if len(matches) != 1:
            raise InputError(
                f"There is no column {quoted(name)}. Give {option} one of {self.column_list()}."
            )
        return matches[0]

    def column_list(self) -> str:
        """The columns, for a message."""
        return listed(map(quoted, self.columns), most=40)


def _unreadable(name: str, cause: str) -> InputError:
    return InputError(f"Cannot read the column {quoted(name)}: {cause}. Save the file again.")


def fold(text: str) -> str:
    """Text without the differences of spacing and letter case that people do not mean."""
    return _tidy(text.casefold())


def _tidy(text: str) -> str:
    """With single spaces, and one encoding for each accented letter."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def named_sheet(
    header: Sequence[str], columns: Sequence[Column | None], places: Array, unit: str
) -> Sheet:
    """Give each column a name of its own. None, or one with no name or cell, is no column."""
    if not len(places) or not columns:
        raise InputError("The table has no rows. Give a header and then one row for each case.")
    check_limit("columns", len(columns))
    named: dict[str, Column] = {}
    notes = []
    for number, (written, column) in enumerate(zip(header, columns, strict=True), start=1):
        name = _tidy(written)
        if column is None or (not name and _is_empty(column, len(places))):
            continue
        name = name or f"unnamed column {number}"
        while name in named:
            notes.append(f"Column {number} repeats the name {quoted(name)}, so it has its number.")
            name = f"{name} ({number})"
        named[name] = column
    return Sheet(named, np.arange(len(places), dtype=np.int32), places, unit, tuple(notes))


def _is_empty(column: Column, rows: int) -> bool:
    if column.dtype != pl.String:
        return False
    return not column.head(rows).select(pl.all().count()).collect(engine="streaming").item()
