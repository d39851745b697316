"""Rows of cells from a text file, and the numbers in them."""

import csv
import io
import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

_NUMBER = re.compile(r"[-+]?(?=[.,]?\d)(\d{1,3}([.,]\d{3})+|\d*)([.,]\d*)?([eE][-+]?\d+)?")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-"}


class LayoutError(ValueError):
    """Why a file does not have some layout. The later it fails, the likelier that layout is."""

    def __init__(self, stage: int, message: str) -> None:
        super().__init__(message)
        self.stage = stage


class Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at its end
    plain: np.ndarray  # the last cells as numbers, read once for all layouts; or else empty

    def after(self, count: int) -> Row:
        """Return the row without its first cells."""
        cells = self.cells[count:]
        return Row(self.line, cells, self.plain[max(0, len(self.plain) - len(cells)) :])


def new_row(line: int, cells: list[str]) -> Row:
    """Return a row, with all its cells but the first read as numbers if that is simple."""
    try:
        return Row(line, cells, np.fromiter(map(float, cells[1:]), float))
    except ValueError:
        return Row(line, cells, np.empty(0))


def split(text: str, delimiter: str) -> list[Row]:
    """Return the rows that hold something, without any empty columns to their left."""
    lines = io.StringIO(text if delimiter != " " else re.sub(r"(?m)^ +", "", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = []
    for cells in reader:
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((reader.line_num, cells))
    margin = min((len([*takewhile(lambda cell: not cell, cells)]) for _, cells in rows), default=0)
    return [new_row(line, cells[margin:]) for line, cells in rows]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_value(cell: str) -> bool:
    """Say whether a cell is a number, or stands for a missing one."""
    return is_number(cell) or cell.lower() in _MISSING


def numbers(body: list[Row], width: int, *, delimiter: str, decimal: str | None) -> np.ndarray:
    """Return the rows' values, with NaN where there is none."""
    mark = decimal or _decimal_mark(body, delimiter)
    other = "," if mark == "." else "."
    grouped = re.compile(rf"[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{mark}\d*)?")
    values = np.full((len(body), width), np.nan)
    for place, (line, cells, plain) in enumerate(body):
        if len(plain) and other not in "".join(cells):
            values[place, len(cells) - len(plain) : len(cells)] = plain
            cells = cells[: -len(plain)]
        for column, cell in enumerate(cells):
            try:
                if other in cell and not grouped.fullmatch(cell):
                    raise ValueError
                values[place, column] = float(cell.replace(other, "").replace(mark, "."))
            except ValueError:
                if cell.lower() not in _MISSING:
                    raise LayoutError(
                        1, f"line {line} has {cell!r} where a number should be"
                    ) from None
    return values


def _decimal_mark(body: list[Row], delimiter: str) -> str:
    """Return the mark that some number can only be using for its fraction."""
    doubtful = None
    for line, cells, _ in body:
        for cell in cells if re.search("[.,]", "".join(cells)) else []:
            mark = "," if cell.rfind(",") > cell.rfind(".") else "."
            if mark not in cell or not is_number(cell):
                continue
            if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell) or (
                mark == "." and delimiter != ";"
            ):
                return mark if cell.count(mark) == 1 else ",."[mark == ","]
            doubtful = doubtful or (line, cell)
    if doubtful:
        raise LayoutError(
            3,
            f"line {doubtful[0]} has {doubtful[1]}, which could be a fraction or thousands: "
            "give the decimal mark, as decimal='.' or on the command line as --decimal .",
        )
    return "."
