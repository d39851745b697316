"""`genopheno locality`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import genopheno as gp
from genopheno.study.options import Outputs, Seed, Workers, check_outputs, option
from genopheno.study.project import StudyError
lazy from genopheno.locality.sample_files import read_sample

_TABLES = (".csv", ".tsv")
_PANEL = "For a grammar"
Distance = Literal["symbols", "euclidean", "hamming", "edit", "ncd"] | None


def _for_grammars(description: str) -> Any:
    return option(description, rich_help_panel=_PANEL)


def locality(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(help="A .csv or .tsv of genotype, phenotype and any group; or a grammar."),
    ],
    length: Annotated[int, _for_grammars("Codons in a genotype.")] = 100,
    codon_size: Annotated[int, _for_grammars("Values of a codon.")] = 256,
    wraps: Annotated[int, _for_grammars("Times that the codons may be read again.")] = 0,
    max_depth: Annotated[int | None, _for_grammars("Of a derivation.")] = None,
    at_limit: Annotated[Literal["invalid", "terminals"], _for_grammars("At either.")] = "invalid",
    mutation_rate: Annotated[float | None, _for_grammars("By default, 2 / length.")] = None,
    spaces: Annotated[Literal["keep", "ignore"] | None, _for_grammars("Of unquoted space.")] = None,
    ranges: Annotated[list[str] | None, _for_grammars("NAME=COUNT, for GE_RANGE:NAME.")] = None,
    samples: Annotated[int, _for_grammars("Independent samples to draw.")] = 20,
    phenotype_distance: Annotated[Distance, option("By default, one that suits them.")] = None,
    genotype_distance: Annotated[Distance, option("For a sample; likewise.")] = None,
    synonyms: Annotated[bool, option("Count pairs that share a phenotype.", "--synonyms")] = False,
    seed: Seed = 1,
    workers: Workers = None,
    output: Outputs = None,
) -> None:
    """Measure the locality of a sample from another tool, or of GE on a grammar."""
    check_outputs(output, file)
    settings: dict[str, Any] = {"phenotype_distance": phenotype_distance, "synonyms": synonyms}
    settings |= {"seed": seed, "workers": workers}
    if file.suffix.lower() in _TABLES:
        for one in context.command.params:
            is_given = (context.params[str(one.name)] or None) != (one.default or None)
            if is_given and getattr(one, "rich_help_panel", None) == _PANEL:
                raise StudyError(f"{one.opts[0]} is for a grammar, and {file} is a sample")
        report = _of_sample(file, genotype_distance, settings)
    else:
        if genotype_distance:
            raise StudyError(f"--genotype-distance is for a sample, and {file} is a grammar")
        rules = _grammar(file, spaces, ranges or [])
        rate = 2 / max(length, 4) if mutation_rate is None else mutation_rate
        ge = gp.GE(rules, length, codon_size, wraps, rate, max_depth=max_depth, at_limit=at_limit)
        if (least := -(-ge.fewest_codons // (wraps + 1))) > length:
            raise StudyError(
                f"no derivation of {file} ends in {length} codons: give --length {least} or more"
            )
        report = gp.measure_locality(ge, samples=samples, **settings)
    print(report)
    for path in output or []:
        report.save(path)


def _of_sample(file: Path, genotype_distance: str | None, settings: dict[str, Any]) -> Any:
    genotypes, phenotypes, groups = read_sample(file, settings["phenotype_distance"])
    try:
        return gp.locality_of(
            genotypes, phenotypes, groups=groups, genotype_distance=genotype_distance, **settings
        )
    except (TypeError, ValueError) as error:
        raise StudyError(f"{file}: {error}") from None


def _grammar(file: Path, spaces: str | None, ranges: list[str]) -> Any:
    counts = {name: count for name, _, count in (text.partition("=") for text in ranges)}
    if not all(count.isdecimal() for count in counts.values()):
        raise StudyError("write --ranges NAME=COUNT, as in dataset_n_vars=5")
    try:
        return gp.Grammar.read(file, spaces=spaces, ranges={k: int(v) for k, v in counts.items()})
    except ValueError as error:  # whose advice is for a call
        advice = re.sub(r"spaces='(\w+)'", r"--spaces \1", str(error))
        raise StudyError(re.sub(r"ranges=\{'(.*)': (\d+)\}", r"--ranges \1=\2", advice)) from None
