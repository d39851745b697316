"""What reports share: a table with its settings, shown in a notebook or saved for a paper."""

from __future__ import annotations

import re
from html import escape
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd
lazy import matplotlib.pyplot as plt

from genopheno.checks import one_of
lazy from genopheno.plots.style import figure_bytes

_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end, a bracket would be read as a length
    "*": "{*}",
}


def check_suffix(path: str | PathLike[str]) -> str:
    """Return the suffix of a file that a report can be saved as."""
    return one_of(
        "kind of file", Path(path).suffix.lower(), [".csv", ".tex", ".png", ".pdf", ".svg"]
    )


class Exportable:
    """A subclass provides `summary`, `settings`, `readable()`, `for_paper()` and `plot()`."""

    settings: dict[str, Any]

    @property
    def summary(self) -> pd.DataFrame:
        raise NotImplementedError

    def readable(self) -> pd.DataFrame:
        """Return the summary as text, each estimate with its interval."""
        raise NotImplementedError

    def for_paper(self) -> pd.DataFrame:
        """Return the table of `to_latex`, as text."""
        raise NotImplementedError

    def plot(self, ax: Any = None) -> Any:
        raise NotImplementedError

    def notes(self) -> list[str | pd.DataFrame]:
        """Return the sentences and tables that are shown below the summary."""
        return [self._caption()]

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        """Return the summary as CSV, with a column for each setting.

        Parameters
        ----------
        path : str or path, optional
            A file to write it to as well.

        Returns
        -------
        str
            A name that a spreadsheet would take for a formula has a ``'`` before it.

        Examples
        --------
        >>> report = gp.locality_of(["00", "01", "11", "10"], [0, 1, 3, 2])
        >>> print(report.to_csv())
        measure,value,low,high,phenotype distance,...
        Mantel r,0.316228,,,Euclidean,...
        """
        others = {name: value for name, value in self.settings.items() if name not in self.summary}
        table = self.summary.assign(**others).map(_as_spreadsheet_text)
        return _write(table.to_csv(index=False, float_format="%.6g", lineterminator="\n"), path)

    def to_latex(self, path: str | PathLike[str] | None = None, label: str = "tab:locality") -> str:
        r"""Return a table for LaTeX's booktabs package, with the settings as its caption.

        Parameters
        ----------
        path : str or path, optional
            A file to write it to as well.
        label : str, default "tab:locality"
            The name by which a paper refers to the table.

        Returns
        -------
        str

        Examples
        --------
        >>> report = gp.locality_of(["00", "01", "11", "10"], [0, 1, 3, 2])
        >>> print(report.to_latex().splitlines()[8])
        Mantel r & 0.316 \\
        """
        if not re.fullmatch(r"[\w:.-]+", label):
            raise ValueError(
                f"label must be letters, digits and :.-_, such as 'tab:r', not {label!r}"
            )
        table = self.for_paper()
        lines = [[table.index.name or "", *table.columns], *table.itertuples()]
        head, *body = (" & ".join(map(_as_latex, cells)) + r" \\" for cells in lines)
        text = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{3.5pt}"]
        text += [rf"\caption{{{_as_latex(self._paper_caption())}}}", rf"\label{{{label}}}"]
        text += [rf"\begin{{tabular}}{{l{'r' * table.shape[1]}}}", r"\toprule", head, r"\midrule"]
        return _write(
            "\n".join([*text, *body, r"\bottomrule", r"\end{tabular}", "\\end{table}\n"]), path
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table or the figure to a file. The same result always gives the same bytes.

        Parameters
        ----------
        path : str or path
            It ends in .csv or .tex for the table, or in .png, .pdf or .svg for the figure.
        """
        suffix = check_suffix(path)
        if suffix in (".csv", ".tex"):
            (self.to_csv if suffix == ".csv" else self.to_latex)(path)
        else:
            figure = self.plot().figure
            content = figure_bytes(figure, suffix[1:], dpi=200)
            plt.close(figure)
            Path(path).write_bytes(content)

    def _caption(self) -> str:
        settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        lone = self.settings.get("samples") == 1
        what = "One sample, which gives no interval" if lone else "Means with 95% intervals"
        return f"{what}. {settings[0].upper()}{settings[1:]}."

    def _paper_caption(self) -> str:
        return self._caption()

    def __repr__(self) -> str:
        parts = [self.readable(), *self.notes()]
        return "\n\n".join(fill(p, 100) if isinstance(p, str) else _as_text(p) for p in parts)

    def _repr_html_(self) -> str:
        parts = "".join(
            f"<p><small>{escape(p)}</small></p>"
            if isinstance(p, str)
            else p.rename_axis(None).to_html()
            for p in [self.readable(), *self.notes()]
        )
        return f'<div class="mathjax_ignore">{parts}</div>'


def _as_text(table: pd.DataFrame) -> str:
    rows = [["", *table.columns], *table.itertuples()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _as_spreadsheet_text(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def _as_latex(cell: Any) -> str:
    text = "".join(_LATEX.get(char, char) for char in " ".join(str(cell).split()))
    return re.sub(r"(?:^|(?<=[ }=(]))-(?=\d)", "$-$", text)


def _write(text: str, path: str | PathLike[str] | None) -> str:
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text
