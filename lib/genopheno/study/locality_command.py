"""`genopheno locality`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import genopheno as gp
from genopheno.study.options import Seed, Workers, option
from genopheno.study.project import StudyError


def locality(
    grammar: Annotated[Path, typer.Argument(help="A BNF grammar.")],
    length: Annotated[int, option("Codons in a genotype.")] = 100,
    codon_size: int = 256,
    wraps: int = 0,
    max_depth: int | None = None,
    at_limit: Literal["invalid", "terminals"] = "invalid",
    mutation_rate: Annotated[float | None, option("By default, 2 / length.")] = None,
    spaces: Annotated[Literal["keep", "ignore"] | None, option("Of unquoted space.")] = None,
    ranges: Annotated[list[str] | None, option("NAME=COUNT, for GE_RANGE:NAME.")] = None,
    samples: int = 20,
    seed: Seed = 1,
    workers: Workers = None,
    output: Annotated[list[Path] | None, option("A .csv, .tex, .png, .pdf or .svg.")] = None,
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
