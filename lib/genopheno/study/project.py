"""Where a study's files are, and what the command and a notebook both know."""

import json
import os
import platform
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from genopheno import __version__

PROFILES = ("quick", "full")
MANIFEST_FORMAT = 1
FIGURE_KINDS = ("png", "pdf", "svg")
_VERSIONED = ("numpy", "numba", "scipy", "pandas", "matplotlib", "igraph")
_ORDER = ("start", "your", "explorer", "seaton", "griffiths", "beyond")


class StudyError(Exception):
    """A fault that the user can mend, and so is reported in one line."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"StudyError: {self}"]


class Orders(NamedTuple):
    """What the command tells a notebook. One that is opened by hand has no `staging` folder."""

    notebook: str
    task: str
    staging: str = ""
    formats: Sequence[str] = ()
    workers: int | None = None
    scheduler: str | None = None


@dataclass(frozen=True)
class Project:
    """A folder of notebooks, their parameters and their results."""

    root: Path

    @classmethod
    def find(cls) -> Project:
        """Return the project that the working directory is in."""
        for folder in [Path.cwd(), *Path.cwd().parents]:
            if (folder / "papermill-params").is_dir():
                return cls(folder)
        raise StudyError(f"{Path.cwd()} has no papermill-params/: run `genopheno init`")

    def notebooks(self, profile: str = "*") -> list[str]:
        """Return the names of the notebooks that have a file of parameters, in reading order."""
        ranks = {prefix: rank for rank, prefix in enumerate(_ORDER)}
        names = {path.stem for path in self.root.glob("notebooks/*.ipynb")}
        names &= {path.stem for path in self.root.glob(f"papermill-params/{profile}/*.yaml")}
        return sorted(names, key=lambda name: (ranks.get(name.split("-")[0], len(ranks)), name))

    def notebook(self, name: str) -> Path:
        return self.root / "notebooks" / f"{name}.ipynb"

    def data(self, profile: str) -> Path:
        return self.root / "data" / profile

    def figures(self, profile: str) -> Path:
        return self.root / "figures" / profile

    def checkpoints(self, *profile_and_notebook: str) -> Path:
        return self.root.joinpath("build", "checkpoints", *profile_and_notebook)

    def manifest(self, profile: str, notebook: str) -> dict[str, Any] | None:
        """Return the record of a notebook's stored results, if it has any."""
        path = self.data(profile) / f"{notebook}.json"
        if not path.exists():
            return None
        try:
            manifest: dict[str, Any] = json.loads(path.read_bytes())
        except ValueError as error:
            raise StudyError(f"{path} is damaged ({error}): restore it, or delete it") from None
        if manifest["format"] > MANIFEST_FORMAT:
            raise StudyError(f"{path} was written by a newer genopheno: upgrade to read it")
        return manifest

    def manifests(self, profile: str) -> list[dict[str, Any]]:
        """Return the record of every notebook that has stored results, in reading order."""
        return [found for name in self.notebooks() if (found := self.manifest(profile, name))]

    def stored(self, profile: str, notebook: str) -> dict[str, Any]:
        """Return the record of results that must exist."""
        manifest = self.manifest(profile, notebook)
        if manifest is None:
            raise StudyError(
                f"{notebook} has no stored {profile} results: "
                f"run `genopheno figures {notebook} --profile {profile}`"
            )
        return manifest


def stored_files(manifest: dict[str, Any], project: Project, profile: str) -> set[Path]:
    """Return every file that may belong to a manifest's notebook."""
    if not manifest:
        return set()
    data, figures = project.data(profile), project.figures(profile)
    drawn = {figures / f"{name}.{kind}" for name in manifest["figures"] for kind in FIGURE_KINDS}
    return drawn | {data / file for file in [*manifest["sweeps"], *manifest["tables"]]}


def read_notebook(path: Path) -> dict[str, Any]:
    """Return a notebook as it is in its file, which nbformat would rearrange."""
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError:
        raise StudyError(f"{path} is not a notebook that Jupyter can read") from None


def versions() -> dict[str, str]:
    """Return the versions of the software that results depend on."""
    ours = {"genopheno": __version__, "python": platform.python_version()}
    return ours | {package: version(package) for package in _VERSIONED}


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that, whatever happens midway, it is either as it was or complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        with Path(folder, path.name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(folder, path.name).replace(path)
