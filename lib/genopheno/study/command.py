"""The `genopheno` command. Each subcommand imports what it needs, so that help is prompt."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from genopheno.study.project import Project, StudyError

app = typer.Typer(
    help="Regenerate two theses on genetic programming, and measure representations.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


class Profile(StrEnum):
    quick = "quick"
    full = "full"


class Format(StrEnum):
    png = "png"
    pdf = "pdf"
    svg = "svg"


Notebooks = Annotated[list[str] | None, typer.Argument(help="Notebooks' names; by default, all.")]
Scale = Annotated[Profile, typer.Option(help="full is the theses' scale; quick has fewer runs.")]
Formats = Annotated[list[Format] | None, typer.Option("--format", help="Write this beside PNG.")]
Workers = Annotated[int | None, typer.Option(min=1, help="By default, all usable cores.")]


@app.command()
def figures(
    notebooks: Notebooks = None,
    profile: Scale = Profile.quick,
    formats: Formats = None,
    workers: Workers = None,
) -> None:
    """Compute and draw, resuming from checkpoints."""
    _run("compute", notebooks, profile, formats, workers)


@app.command()
def redraw(
    notebooks: Notebooks = None, profile: Scale = Profile.full, formats: Formats = None
) -> None:
    """Draw again from stored results, running no search."""
    _run("redraw", notebooks, profile, formats, None)


@app.command()
def verify(
    notebooks: Notebooks = None, profile: Scale = Profile.full, workers: Workers = None
) -> None:
    """Recompute a few stored cells of each sweep, and fail if they disagree."""
    _run("verify", notebooks, profile, None, workers)


def _run(
    task: str,
    notebooks: list[str] | None,
    profile: Profile,
    formats: list[Format] | None,
    workers: int | None,
) -> None:
    from genopheno.study.gallery import count_verdicts, ledger
    from genopheno.study.runner import Runner

    project = Project.find()
    Runner(project, task, profile.value, formats or (), workers).run(notebooks or ())
    if task == "verify":
        print(f"\nThe recomputed cells, tables and claims agree with data/{profile}.")
        return
    print(f"\nFigures:  {os.path.relpath(project.figures(profile))} (README.md is the gallery)")
    print(f"Verdicts: {os.path.relpath(project.data(profile) / 'claims.csv')}")
    print(count_verdicts(ledger(project, profile)))


def main() -> None:
    """Run the command, and report a fault that the user can mend in one line."""
    try:
        app()
    except (StudyError, OSError, ValueError) as error:
        sys.exit(f"genopheno: {error}")
