"""A notebook's side of a study: its sweeps, figures, tables and claims."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import psutil
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from genopheno.checks import instance, one_of
from genopheno.plots.style import STYLE, figure_bytes, typeset_minus_signs
from genopheno.runs import count_workers
from genopheno.study import edits, tables
from genopheno.study.checkpoints import prune
from genopheno.study.claims import Claims, claims_table
from genopheno.study.display import format_tables
from genopheno.study.pages import markdown
from genopheno.study.pages.ledger import ledger_of, readable
from genopheno.study.project import FIGURE_KINDS, PROFILES, Orders, Project, StudyError
from genopheno.study.sweep import Cell, Grid, Sweep, cells_of, labelled


class Study:
    """A notebook's sweeps, figures, tables and claims.

    Begin with `study = Study(name, globals())`, after the parameters, and end with `finish()`.
    From then on, modules in the project's `notebooks` folder can be imported.

    The `genopheno` command sets the task: to compute, to redraw from stored results, or to verify
    them. Opened by hand a notebook stores nothing. It computes if `profile` is "quick", and if it
    is "full" takes the stored results and the parameters that they were made with. It then refuses
    an edit that would have changed them. In IPython, tables are shown with polynomials typeset.

    Parameters
    ----------
    name : str
        The notebook's file name, without ".ipynb".
    parameters : dict
        The notebook's `globals()`, which must hold `profile` and `seed`.

    Attributes
    ----------
    name, profile : str
        The notebook, and "quick" or "full".
    claims : Claims
        It has a method for each rule that gives a verdict, such as `claims.direction`.
    project : Project
        The nearest folder, from the working one upwards, that holds `papermill-params`.

    Examples
    --------
    A study needs a project, such as `genopheno init --empty` makes.

    >>> import contextlib, pathlib, tempfile
    >>> import matplotlib.pyplot as plt
    >>> def roll(sides, seed):
    ...     return {"mean": np.random.default_rng(seed).integers(1, sides + 1, 10_000).mean()}
    >>> with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), plt.rc_context():
    ...     pathlib.Path("papermill-params").mkdir()
    ...     study = gp.Study("dice", {"profile": "quick", "seed": 1})
    ...     table = study.sweep("rolls", roll, {"sides": [3, 5]})
    >>> table.round()
       sides  mean
    0      3   2.0
    1      5   3.0
    >>> study.claims.exact("Ours", "Five sides average 3", "3", table["mean"][1])
    'reproduced'
    >>> study
    <Study 'dice', quick; sweeps: 1, tables: 0, figures: 0, listings: 0, claims: 1>
    """

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        self.name, self.project = name, Project.find()
        self.profile = one_of("profile", parameters["profile"], PROFILES)
        self.claims = Claims()
        self._orders = Orders(name, "redraw" if self.profile == "full" else "compute")
        if given := os.environ.get("GENOPHENO_ORDERS"):
            self._orders = Orders(*json.loads(given))
        if self._orders.notebook != name:
            raise StudyError(f"write Study({self._orders.notebook!r}, ...): the file's own name")
        self._task = self._orders.task
        self._stored = {} if self._task == "compute" else self.project.stored(self.profile, name)
        self._is_by_hand = not self._orders.staging
        if self._task in ("redraw", "show"):
            if self._is_by_hand:
                edits.refuse_edited_parameters(self._stored, parameters)
                _say_what_is_stored(self._stored["parameters"])
            parameters.update(self._stored["parameters"])
        self._parameters = parameters
        self._made: dict[str, Any] = {"sweeps": {}, "tables": {}, "figures": {}, "listings": {}}
        self._stage(".", "began", b"")
        plt.style.use(STYLE)
        format_tables()
        if (beside := str(self.project.root / "notebooks")) not in sys.path:
            sys.path.append(beside)  # Papermill may have been started in another folder
        if self._task == "compute":
            prune(self.project.checkpoints())

    def __repr__(self) -> str:
        made = ", ".join(f"{kind}: {len(names)}" for kind, names in self._made.items())
        return f"<Study {self.name!r}, {self.profile}; {made}, claims: {len(self.claims)}>"

    def published(self, name: str) -> pd.DataFrame:
        """Read a table of published numbers.

        Parameters
        ----------
        name : str
            The name of a file in `data/published`, without ".csv".

        Returns
        -------
        DataFrame
            Its rows. A column named `table` is kept as text, so that Table 3.10 is not 3.1.
        """
        return pd.read_csv(self.project.data("published") / f"{name}.csv", dtype={"table": str})

    def sweep(
        self,
        name: str,
        function: Callable[..., Any],
        grid: Grid = None,
        *,
        processes: bool = False,
        verify: int = 3,
    ) -> pd.DataFrame:
        """Call a function at every cell of a grid, and gather its results in one table.

        Cells are spread over the workers, and each is checkpointed. `redraw` reads the stored table
        instead. The class has an example.

        Parameters
        ----------
        name : str
            The table is stored as NOTEBOOK-NAME.csv.
        function : callable
            `function(**cell, seed=...)` returns a dict for one row, or a DataFrame. Its seed
            depends only on the notebook's, the name and the cell.
        grid : mapping, DataFrame or list of dict, optional
            Lists of values to cross, or the cells themselves. By default there is one empty cell.
        processes : bool
            Use processes, not threads, if the function's time goes in plain Python. Each cell then
            works on its own copy of what it reads.
        verify : int
            How many cells `genopheno verify` computes again. Give 0 for what varies by platform,
            such as a layout.

        Returns
        -------
        DataFrame
            Each cell's parameters and then its results, as they read back from the file.
        """
        cells, file = cells_of(grid), f"{self.name}-{name}.csv"
        self._reserve("sweeps", file)
        seed, orders = self._parameters["seed"], self._orders
        settings = orders.workers, processes, orders.scheduler
        sweep = Sweep(name, function, seed, *settings, logged=not self._is_by_hand)
        if self._task == "compute":
            results = sweep.run(cells, self.project.checkpoints(self.profile, self.name))
            table = tables.join([*map(labelled, cells, (rows for rows, _ in results), strict=True)])
            record = {"cells": len(cells), "cpu_seconds": round(sum(s for _, s in results), 2)}
            return self._store("sweeps", file, table, record)
        if self._is_by_hand:
            edits.refuse_edited_sweep(self._stored, self._parameters)
        table = self._load("sweeps", file)
        self._made["sweeps"][file] = self._stored["sweeps"][file]
        if self._stored["sweeps"][file]["cells"] != len(cells):
            raise StudyError(f"{file} was stored for another grid: compute it again")
        if self._task == "verify":
            places = np.unique(np.linspace(0, len(cells) - 1, verify).round().astype(int))
            chosen = [cells[place] for place in places]
            for place, (rows, _) in zip(places, sweep.run(chosen, None), strict=True):
                _verify_cell(file, table, cells, place, rows)
        return table

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        """Show a figure, store it, and close it.

        Parameters
        ----------
        figure : matplotlib.figure.Figure
            For a plot that returns its axes, give `ax.figure`.
        name : str
            The file's name without its ending, such as "seaton-3.13". No other figure may have it.
        caption : str
            Plain text, for the notebook and the gallery.
        """
        instance("figure", figure, Figure, "plt.figure() or ax.figure")
        self._reserve("figures", name)
        self._made["figures"][name] = caption
        # A PDF or SVG from an earlier run is drawn again, as it would otherwise be out of date.
        folder, wanted = self.project.figures(self.profile), {"png", *self._orders.formats}
        kinds = [k for k in FIGURE_KINDS if k in wanted or (folder / f"{name}.{k}").exists()]
        typeset_minus_signs(figure)
        for kind in {"verify": [], "show": ["png"]}.get(self._task, kinds):
            path = folder / f"{name}.{kind}"
            is_drawn = self._task == "show" and path.exists()
            content = path.read_bytes() if is_drawn else figure_bytes(figure, kind)
            self._stage("figures", path.name, content)
            if kind == "png":
                display(Image(content), metadata={"figure": name})
                display(_caption(name, caption))
        plt.close(figure)

    def table(self, table: pd.DataFrame, name: str, caption: str) -> None:
        """Show a table, and store it as CSV.

        Parameters
        ----------
        table : DataFrame
            Whatever is not a number or an array is stored as text.
        name : str
            The file's name without ".csv", such as "seaton-table-3.3". No other table may have it.
        caption : str
            Plain text, for the notebook and the gallery.
        """
        self._reserve("tables", file := f"{name}.csv")
        table = self._store("tables", file, tables.for_reading(table), {"caption": caption})
        if self._task == "verify":
            _insist(name, self._load("tables", file), table)
        display(_caption(name, caption), table)

    def listing(self, text: str, name: str, caption: str) -> None:
        """Show a listing, such as a grammar, and enter it in the gallery.

        Parameters
        ----------
        text : str
            It is shown as it is, in a fixed width.
        name : str
            Its name in the gallery.
        caption : str
            Plain text, for the notebook and the gallery.
        """
        self._reserve("listings", name)
        self._made["listings"][name] = {"caption": caption, "text": text.strip()}
        display(_caption(name, caption), Markdown(markdown.listing(text.strip())))

    def finish(self, finding: str = "") -> None:
        """Show the verdicts, and after a quick run the stored full-scale ones too.

        The command stores nothing from a notebook that does not reach this call.

        Parameters
        ----------
        finding : str, optional
            The answer to the notebook's question, best computed from the results. The stored one
            is shown under the notebook's heading, and in the gallery.
        """
        claims = [claim._asdict() for claim in self.claims]
        if self._task == "verify":
            _insist("claims", claims_table(self._stored["claims"]), claims_table(claims))
        run = {"cpu_seconds": _cpu_seconds(), "workers": count_workers(self._orders.workers)}
        made = self._made | {"run": run, "claims": claims}
        made |= {"finding": finding} if finding else {}
        self._stage(".", "made.json", json.dumps(made).encode())
        provisional = " (provisional: this was a quick run)" if self.profile == "quick" else ""
        self._show_verdicts(f"Verdicts{provisional}", made | {"notebook": self.name})
        full = self.project.manifest("full", self.name)
        if self.profile == "quick" and full:
            self._show_verdicts("The stored verdicts, at full scale", full)

    def _show_verdicts(self, title: str, manifest: dict[str, Any]) -> None:
        if manifest["claims"]:
            table = readable(ledger_of(self.project, [manifest]))
            with pd.option_context("display.max_rows", None):
                display(Markdown(f"**{title}**"), table.set_axis(range(1, len(table) + 1)))
        if "finding" in manifest:
            display(_caption("Finding", manifest["finding"]))

    def _reserve(self, kind: str, name: str) -> None:
        """Refuse a name that is not a file's, or is taken. By hand, a cell may be run again."""
        if re.search(r"[/\\\0-\x1f]", name):
            raise StudyError(f"{name!r} cannot name a file: leave out slashes and line breaks")
        rivals = {"sweeps", "tables"} if kind in ("sweeps", "tables") else {kind}
        rivals -= {kind} if self._is_by_hand else set()
        if name in ("claims.csv", "conclusions.csv") or any(
            name in self._made[rival] for rival in rivals
        ):
            raise StudyError(f"{name} would hold two results: rename one")

    def _store(
        self, kind: str, file: str, table: pd.DataFrame, record: dict[str, Any]
    ) -> pd.DataFrame:
        """Stage a table, and return it as it reads back: a redrawn figure is then the same."""
        content, types = tables.to_csv(table), tables.column_types(table)
        self._made[kind][file] = record | {"columns": types}
        self._stage("data", file, content)
        return tables.from_csv(content, types)

    def _load(self, kind: str, file: str) -> pd.DataFrame:
        path = self.project.data(self.profile) / file
        if file not in self._stored[kind] or not path.exists():
            raise StudyError(f"{file} is not among the stored results: compute them again")
        return tables.from_csv(path.read_bytes(), self._stored[kind][file]["columns"])

    def _stage(self, folder: str, file: str, content: bytes) -> None:
        """Leave a file for the command to publish, if the whole notebook succeeds."""
        if self._orders.staging:
            path = Path(self._orders.staging, folder, file)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)


def _cpu_seconds() -> float:
    """Return the CPU time of this kernel and of the worker processes that it has started."""
    kernel, seconds = psutil.Process(), 0.0
    for process in [kernel, *kernel.children(recursive=True)]:
        with suppress(psutil.Error):  # a worker may end meanwhile
            seconds += sum(process.cpu_times()[:4])  # its own, and its finished children's
    return round(seconds, 1)


def _caption(name: str, text: str) -> Markdown:
    return Markdown(markdown.caption(name, text))


def _say_what_is_stored(parameters: dict[str, Any]) -> None:
    values = ", ".join(f"{name} = {value!r}" for name, value in parameters.items())
    text = f"No sweep is run, so no edit to a cell or module can change them. They have {values}."
    display(_caption("These are the stored results", text))


def _verify_cell(
    file: str, table: pd.DataFrame, cells: list[Cell], place: int, rows: pd.DataFrame
) -> None:
    """Compare a cell's fresh rows with its rows of the stored table."""
    unstored = [name for name in rows.index.names if name not in table]
    fresh = tables.as_stored(labelled(cells[place], rows, unstored))
    if cells[place]:
        for name, values in tables.as_stored(pd.DataFrame(cells, dtype=object)).items():
            wanted = values[place]
            table = table.loc[[tables.agree(value, wanted) for value in table[name]]]
    if set(fresh) <= set(table):  # other cells may have more columns
        fresh = fresh.reindex(columns=table.columns)
    _insist(f"{file} at {cells[place]}", table, fresh)


def _insist(what: str, stored: pd.DataFrame, fresh: pd.DataFrame) -> None:
    if problem := tables.disagreement(stored, fresh):
        raise StudyError(f"{what}: {problem}")
