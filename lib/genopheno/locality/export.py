"""What reports share: a table with its settings, shown in a notebook or saved for a paper."""

from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from genopheno.checks import one_of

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
    """A subclass provides `summary`, `settings`, `readable()` and `plot()`."""

    settings: dict[str, Any]

    @property
    def summary(self) -> pd.DataFrame:
        raise NotImplementedError

    def readable(self) -> pd.DataFrame:
        """Return the summary as text, each estimate with its interval."""
        raise NotImplementedError

    def plot(self, ax: Any = None) -> Any:
        raise NotImplementedError

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        """Return the summary, with a column for each setting, and write it if there is a path."""
        others = {name: value for name, value in self.settings.items() if name not in self.summary}
        table = self.summary.assign(**others).map(_as_spreadsheet_text)
        return _write(table.to_csv(index=False, float_format="%.6g", lineterminator="\n"), path)

    def to_latex(self, path: str | PathLike[str] | None = None) -> str:
        """Return a booktabs table, with the settings as its caption, and write it if asked."""
        table = self.readable()
        lines = [[table.index.name or "", *table.columns], *table.itertuples()]
        head, *body = (" & ".join(map(_as_latex, cells)) + r" \\" for cells in lines)
        text = [r"\begin{table}", r"\centering\small", rf"\caption{{{_as_latex(self._caption())}}}"]
        text += [rf"\begin{{tabular}}{{l{'r' * table.shape[1]}}}", r"\toprule", head, r"\midrule"]
        return _write(
            "\n".join([*text, *body, r"\bottomrule", r"\end{tabular}", "\\end{table}\n"]), path
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table as .csv or .tex, or the figure as .png, .pdf or .svg."""
        import matplotlib.pyplot as plt

        if writer := {".csv": self.to_csv, ".tex": self.to_latex}.get(check_suffix(path)):
            writer(path)
        else:
            figure = self.plot().figure
            figure.savefig(path, dpi=200)
            plt.close(figure)

    def _caption(self) -> str:
        settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        return f"Means with 95% intervals. {settings[0].upper()}{settings[1:]}."

    def __repr__(self) -> str:
        return f"{self.readable().rename_axis(None).to_string()}\n\n{self._caption()}"

    def _repr_html_(self) -> str:
        table = self.readable().rename_axis(None).to_html()
        return f'<div class="mathjax_ignore">{table}<small>{escape(self._caption())}</small></div>'


def _as_spreadsheet_text(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def _as_latex(cell: Any) -> str:
    return "".join(_LATEX.get(char, char) for char in str(cell))


def _write(text: str, path: str | PathLike[str] | None) -> str:
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text
