"""`genopheno landscape`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import genopheno as gp
from genopheno.study.options import Outputs, Workers, check_outputs, option
from genopheno.study.project import StudyError
lazy from genopheno.landscapes.table_files import read_table


def landscape(
    file: Annotated[
        Path, typer.Argument(help="A .csv or .tsv of genotype, fitness and any phenotype.")
    ],
    minimise: Annotated[bool, option("Less fitness is better.", "--minimise")] = False,
    measure: Annotated[
        list[str] | None, option("A group, such as optima; by default, all.")
    ] = None,
    workers: Workers = None,
    output: Outputs = None,
) -> None:
    """Give the portrait of a table of genotypes and fitnesses."""
    check_outputs(output, file)
    genotypes, fitness, phenotypes = read_table(file)
    settings: dict[str, Any] = {
        "maximise": not minimise,
        "measures": measure or None,
        "workers": workers,
    }
    try:
        found = gp.landscape_of(genotypes, fitness, phenotypes=phenotypes, **settings)
    except (TypeError, ValueError) as error:
        raise StudyError(f"{file}: {error}") from None
    print(found)
    for path in output or []:
        found.save(path)
