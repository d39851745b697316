"""The `genopheno` command. Each subcommand imports what it needs, so that help is prompt."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import genopheno as gp
from genopheno.study.install import install
from genopheno.study.project import Project, StudyError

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


def _option(description: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=description, **settings)


Notebooks = Annotated[list[str] | None, typer.Argument(help="Notebooks' names; by default, all.")]
Profile = Annotated[Literal["quick", "full"], _option("full is the theses' scale.")]
Formats = Annotated[list[Format] | None, _option("Write this beside PNG.", "--format")]
Workers = Annotated[int | None, _option("By default, all usable cores.", min=1)]
Seed = Annotated[int, _option("The same seed gives the same result.", min=0)]
Matrix = Annotated[Path, typer.Argument(help="A distance matrix: CSV, TSV, text or .npy.")]


@app.command()
def figures(
    notebooks: Notebooks = None,
    profile: Profile = "quick",
    formats: Formats = None,
    workers: Workers = None,
    scheduler: Annotated[str | None, _option("A Dask scheduler's address.")] = None,
) -> None:
    """Compute and draw, resuming from checkpoints."""
    _run("compute", notebooks, profile, formats=formats or (), workers=workers, scheduler=scheduler)


@app.command()
def redraw(notebooks: Notebooks = None, profile: Profile = "full", formats: Formats = None) -> None:
    """Draw again from stored results, running no search."""
    _run("redraw", notebooks, profile, formats=formats or ())


@app.command()
def verify(notebooks: Notebooks = None, profile: Profile = "full", workers: Workers = None) -> None:
    """Recompute a few stored cells of each sweep, and fail if they disagree."""
    _run("verify", notebooks, profile, workers=workers)


def _run(task: str, notebooks: list[str] | None, profile: str, **settings: Any) -> None:
    from genopheno.study.ledger import read_ledger, summary
    from genopheno.study.runner import Runner

    try:
        project = Project.find()
    except StudyError:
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
    """Write the ledger, the gallery and the report again from the stored full results."""
    from genopheno.study.gallery import write_index

    write_index(Project.find(), "full")


@app.command()
def init(folder: Annotated[Path, typer.Argument()] = Path()) -> None:
    """Put the notebooks, parameters and stored results in a folder, overwriting nothing."""
    added, kept = install(folder)
    print(f"Added {added} files to {folder.resolve()}, and left {kept} as they were.")


@app.command()
def mantel(
    x: Matrix,
    y: Matrix,
    control: Annotated[Path | None, _option("A third matrix, for a partial test.")] = None,
    method: Literal["pearson", "spearman"] = "pearson",
    alternative: Literal["greater", "less", "two-sided"] = "greater",
    permutations: Annotated[int, typer.Option(min=0)] = 999,
    seed: Seed = 1,
    workers: Workers = None,
) -> None:
    """Test whether two distance matrices are correlated."""
    paths = {"x": x, "y": y} | ({"z": control} if control else {})
    matrices = [gp.read_distances(path) for path in paths.values()]
    test = gp.partial_mantel if control else gp.mantel
    settings = {"method": method, "alternative": alternative, "permutations": permutations}
    try:
        print(test(*matrices, **settings, seed=seed, workers=workers))
    except ValueError as error:
        files = ", ".join(f"{name} is {path}" for name, path in paths.items())
        raise StudyError(f"{error} ({files})") from None


@app.command()
def locality(
    grammar: Annotated[Path, typer.Argument(help="A BNF grammar.")],
    length: Annotated[int, _option("Codons in a genotype.")] = 100,
    codon_size: int = 256,
    wraps: int = 0,
    max_depth: int | None = None,
    at_limit: Literal["invalid", "terminals"] = "invalid",
    mutation_rate: Annotated[float | None, _option("By default, 2 / length.")] = None,
    spaces: Annotated[Literal["keep", "ignore"] | None, _option("Of unquoted space.")] = None,
    ranges: Annotated[list[str] | None, _option("NAME=COUNT, for GE_RANGE:NAME.")] = None,
    samples: int = 20,
    seed: Seed = 1,
    workers: Workers = None,
    output: Annotated[list[Path] | None, _option("A .csv, .tex, .png, .pdf or .svg.")] = None,
) -> None:
    """Measure the locality of grammatical evolution on a grammar."""
    counts = {name: count for name, _, count in (text.partition("=") for text in ranges or [])}
    if not all(count.isdecimal() for count in counts.values()):
        raise StudyError("write --ranges NAME=COUNT, as in dataset_n_vars=5")
    from genopheno.locality.export import check_suffix

    for path in output or []:
        check_suffix(path)
    rules = gp.Grammar.read(grammar, spaces=spaces, ranges={k: int(v) for k, v in counts.items()})
    rate = 2 / max(length, 4) if mutation_rate is None else mutation_rate
    ge = gp.GE(rules, length, codon_size, wraps, rate, max_depth=max_depth, at_limit=at_limit)
    report = gp.measure_locality(ge, samples=samples, seed=seed, workers=workers)
    print(report)
    for path in output or []:
        report.save(path)


@app.command()
def binder(repository: Annotated[str | None, typer.Argument(help="owner/name")] = None) -> None:
    """Write the README's Binder links, by default for the GitHub remote."""
    from genopheno.study.binder import write_links

    print(f"README.md now links to {write_links(Project.find(), repository)} on Binder.")


def main() -> None:
    """Run the command, and report a fault that the user can mend in one line."""
    try:
        app()
    except (StudyError, MemoryError, OSError, ValueError) as error:
        sys.exit(f"genopheno: {error}")
