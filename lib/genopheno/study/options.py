"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from genopheno.study.project import StudyError
lazy from genopheno.export import check_suffix


def option(description: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=description, **settings)


Workers = Annotated[int | None, option("By default, all usable cores.", min=1)]
Seed = Annotated[int, option("The same seed gives the same result.", min=0)]
Outputs = Annotated[list[Path] | None, option("A .csv, .tex, .png, .pdf or .svg.")]


def check_outputs(output: list[Path] | None, file: Path) -> None:
    """Refuse, before any work, a result that could not be saved or would replace the input."""
    for path in output or []:
        check_suffix(path)
        if not path.parent.is_dir():
            raise StudyError(f"there is no folder {path.parent} for --output: make it first")
        if path.exists() and path.samefile(file):
            raise StudyError(f"--output would overwrite {file}: give it another name")
