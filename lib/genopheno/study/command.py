"""The `genopheno` command. Each subcommand imports what it needs, so that help is prompt."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from genopheno.study import install
from genopheno.study.landscape_command import landscape
from genopheno.study.locality_command import locality
from genopheno.study.mantel_command import mantel
from genopheno.study.options import Workers, option
from genopheno.study.project import Project, StudyError
lazy from genopheno.study.pages.binder import write_links
lazy from genopheno.study.pages.gallery import write_index
lazy from genopheno.study.pages.ledger import read_ledger, summary
lazy from genopheno.study.pages.stored_cells import write_stored_cells
lazy from genopheno.study.runner import Runner

app = typer.Typer(
    help="Regenerate two theses on genetic programming, and measure representations.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


class Format(StrEnum):
    png = "png"
    pdf = "pdf"
    svg = "svg"


Notebooks = Annotated[list[str] | None, typer.Argument(help="Notebooks' names; by default, all.")]
Profile = Annotated[Literal["quick", "full"], option("full is the theses' scale.")]
Formats = Annotated[list[Format] | None, option("Write this beside PNG.", "--format")]


@app.command()
def figures(
    notebooks: Notebooks = None,
    profile: Profile = "quick",
    formats: Formats = None,
    workers: Workers = None,
    scheduler: Annotated[str | None, option("A Dask scheduler's address.")] = None,
    fresh: Annotated[bool, option("Delete these notebooks' checkpoints first.", "--fresh")] = False,
) -> None:
    """Compute and draw, resuming from checkpoints."""
    settings = {"workers": workers, "scheduler": scheduler, "fresh": fresh}
    _run("compute", notebooks, profile, formats=formats or (), **settings)


@app.command()
def redraw(notebooks: Notebooks = None, profile: Profile = "full", formats: Formats = None) -> None:
    """Draw again from stored results, running no search."""
    _run("redraw", notebooks, profile, formats=formats or ())


@app.command()
def verify(notebooks: Notebooks = None, profile: Profile = "full", workers: Workers = None) -> None:
    """Recompute a few stored cells of each sweep, and fail if they disagree."""
    _run("verify", notebooks, profile, workers=workers)


def _run(task: str, notebooks: list[str] | None, profile: str, **settings: Any) -> None:
    try:
        project = Project.find()
    except StudyError:
        Runner(Project(install.SOURCE), task, profile).find(
            notebooks or ()
        )  # a typo writes nothing
        init(Path())
        project = Project.find()
    Runner(project, task, profile, **settings).run(notebooks or ())
    if task == "verify":
        print(f"\nThe recomputed cells, tables and claims agree with data/{profile}.")
        return
    print(f"\nFigures:  {os.path.relpath(project.figures(profile))} (README.md is the gallery)")
    print(f"Verdicts: {os.path.relpath(project.data(profile) / 'claims.csv')}")
    print(summary(read_ledger(project, profile)))


@app.command()
def report() -> None:
    """Write the ledger, gallery, report and notebooks' stored cells again from the full results."""
    project = Project.find()
    write_index(project, "full")
    for manifest in project.manifests("full"):
        write_stored_cells(project, manifest["notebook"])


@app.command()
def init(
    folder: Annotated[Path, typer.Argument()] = Path(),
    empty: Annotated[
        bool, option("Only one example, to start a study of your own.", "--empty")
    ] = False,
    upgrade: Annotated[
        bool, option("Replace an earlier version's files, keeping a copy.", "--upgrade")
    ] = False,
) -> None:
    """Put the notebooks, parameters and stored results in a folder, overwriting nothing."""
    if empty and upgrade:
        raise StudyError("a study of your own needs no upgrade: give either --empty or --upgrade")
    if upgrade:
        _upgrade(folder)
        return
    added, kept = install.install(folder, install.EMPTY if empty else install.SOURCE)
    print(f"Added {added} files to {folder.resolve()}, and left {kept} as they were.")
    if empty:
        print("Run `genopheno figures` there, or open notebooks/example.ipynb.")
    else:
        print("Run `genopheno redraw` there, to draw the stored figures that the notebooks show.")


def _upgrade(folder: Path) -> None:
    if backup := install.upgrade(folder):
        print("The theses' notebooks, parameters and results are now this version's.")
        print(f"The study as it was, with any edits of yours to those, is in {backup.resolve()}.")
        print("Run `genopheno redraw` for the figures.")
        write_index(Project(folder), "full")  # to enter the user's own results again
    else:
        print(f"{folder.resolve()} is up to date.")


app.command()(mantel)
app.command()(locality)
app.command()(landscape)


@app.command()
def binder(repository: Annotated[str | None, typer.Argument(help="owner/name")] = None) -> None:
    """Write the README's Binder links, by default for the GitHub remote."""
    print(f"README.md now links to {write_links(Project.find(), repository)} on Binder.")


def main() -> None:
    """Run the command, and report a fault that the user can mend in one line."""
    try:
        app()
    except (StudyError, MemoryError, OSError, ValueError) as error:
        sys.exit(f"genopheno: {error}")
