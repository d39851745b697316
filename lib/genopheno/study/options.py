"""Options that several subcommands share."""

from typing import Annotated, Any

import typer


def option(description: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=description, **settings)


Workers = Annotated[int | None, option("By default, all usable cores.", min=1)]
Seed = Annotated[int, option("The same seed gives the same result.", min=0)]
