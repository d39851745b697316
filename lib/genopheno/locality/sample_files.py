"""Read a table of genotypes and phenotypes that another tool saved."""

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

from genopheno.locality.external import NUMBER, listed

_INVALID = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "NULL", "null"})
_FORMATTED = re.compile(r"\([\d.]+\)|-?[\d.]+[-%]|-?\d+,\d+|-?\d{1,3}([,. ']\d{3})+([.,]\d+)?")
_LOOKALIKES = str.maketrans("−\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "-  ")
_LONGEST_NUMBER = 7  # more digits than this, in every row, are a string of symbols


class SampleTable(NamedTuple):
    """The columns of a file, as `locality_of` takes them."""

    genotypes: list[Any]
    phenotypes: list[Any]
    groups: list[str] | None


def read_sample(path: Path, phenotype_distance: str | None = None) -> SampleTable:
    """Read the columns genotype, phenotype and, if it is there, group. Others are passed over."""
    try:
        columns, delimiter = _columns(path.read_text("utf-8-sig").splitlines(keepends=True))
        genotypes = _genotypes(_with_points(columns["genotype"], delimiter))
        phenotypes = _with_points(columns["phenotype"], delimiter)
        return SampleTable(
            genotypes, _phenotypes(phenotypes, phenotype_distance), columns.get("group")
        )
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _columns(lines: list[str]) -> tuple[dict[str, list[str]], str]:
    start, delimiter, header = _header(lines)
    wanted = [name for name in ("genotype", "phenotype", "group") if name in header]
    if repeated := [name for name in wanted if header.count(name) > 1]:
        raise ValueError(f"line {start} names the column {repeated[0]} twice: rename one")
    columns: dict[str, list[str]] = {name: [] for name in wanted}
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    for row in reader:
        cells, where = (
            [cell.translate(_LOOKALIKES).strip() for cell in row],
            f"line {start + reader.line_num}",
        )
        if not any(cells) or [cell.lower() for cell in cells] == header:
            continue
        if any(cells[len(header) :]) or len(cells) <= max(map(header.index, wanted)):
            raise ValueError(
                f"{where} has {len(cells)} cells, and the header {len(header)}: put quotes around "
                f"a cell that holds {delimiter!r}, and delete any line that is not an individual"
            )
        for name in wanted:
            columns[name].append(cells[header.index(name)])
            if name != "phenotype" and not columns[name][-1]:
                raise ValueError(f"{where} has no {name}: fill it in, or delete the line")
    if not columns["genotype"]:
        raise ValueError("there is no row below the header")
    return columns, delimiter


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, its delimiter and its names."""
    for number, line in enumerate(lines[:100], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if "genotype" in names and "phenotype" in names:
                return number, delimiter, names
    raise ValueError("no line names the columns: begin the file with genotype,phenotype")


def _with_points(cells: list[str], delimiter: str) -> list[str]:
    """A spreadsheet that parts its cells by semicolons writes 1.5 as 1,5."""
    numbers = (re.fullmatch(r"-?\d+(,\d+)?([eE][-+]?\d+)?", c) or c in _INVALID for c in cells)
    if delimiter == ";" and all(numbers):
        return [cell.replace(",", ".") for cell in cells]
    return cells


def _genotypes(cells: list[str]) -> list[Any]:
    are_digits = all(cell.isdecimal() for cell in cells)
    lost_zeros = (
        are_digits and len(set(map(len, cells))) > 1 and all(c[0] != "0" or c == "0" for c in cells)
    )
    rounded = next((cell for cell in cells if re.fullmatch(r"\d\.?\d*[eE]\+\d+", cell)), None)
    if rounded or (lost_zeros and "0" in "".join(cells)):
        raise ValueError(
            f"genotypes such as {rounded or min(cells, key=len)} look as if a spreadsheet took "
            "them for numbers and dropped digits: save them as text, or with spaces between genes"
        )
    if not are_digits and all(map(NUMBER.fullmatch, cells)):
        return [[float(cell)] for cell in cells]
    return cells


def _phenotypes(cells: list[str], distance: str | None) -> list[Any]:
    """Return numbers, or lists of numbers, if all are. Otherwise they are texts."""
    values: dict[str, Any] = {cell: cell for cell in cells if cell not in _INVALID}
    others = [cell for cell in values if not NUMBER.fullmatch(cell)]
    lengths = set(map(len, values))
    are_symbols = all(cell.isdecimal() for cell in values) and (
        any(re.match(r"0\d", cell) for cell in values)
        or (min(lengths, default=0) > _LONGEST_NUMBER and len(lengths) == 1)
    )
    if not others:
        if distance == "euclidean" or (distance is None and not are_symbols):
            values = {cell: float(cell) for cell in values}
    elif distance in (None, "euclidean") and all(map(_FORMATTED.fullmatch, others)):
        raise ValueError(
            f"the phenotype {others[0]!r} could be a formatted number, or not: save numbers "
            "plainly, as in -1234.5, and lists in square brackets"
        )
    elif distance != "ncd" and all(
        re.fullmatch(r"(np\.\w+|[-+\d.eE,\s\[\]()])*", c) for c in values
    ):
        lists = {cell: listed(f"[{cell}]") for cell in values}
        if not any(isinstance(item, str) for items in lists.values() for item in items or ()):
            values = lists
    elif distance is None and len(others) < len(values) / 10:
        raise ValueError(
            f"nearly every phenotype is a number, but not {others[0]!r:.60}: leave that cell empty "
            "if it is invalid, or give --phenotype-distance symbols if they are all texts"
        )
    return [values.get(cell) for cell in cells]
