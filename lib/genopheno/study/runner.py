"""Run notebooks with Papermill, and publish what each makes only if all of it succeeds."""

import contextlib
import json
import logging
import math
import os
import platform
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from genopheno import __version__
from genopheno.checks import suggest
from genopheno.compiled import source_hash
from genopheno.runs import count_workers, parallel_map
from genopheno.study.cluster import connect
from genopheno.study.gallery import write_index
from genopheno.study.parameters import read_defaults, read_parameters
from genopheno.study.project import MANIFEST_FORMAT, Project, StudyError

_VERSIONED = ["numpy", "numba", "scipy", "pandas", "matplotlib", "igraph"]


@dataclass(frozen=True)
class Runner:
    """One task (compute, redraw or verify) in one profile."""

    project: Project
    task: str
    profile: str
    formats: Sequence[str] = ()
    workers: int | None = None
    scheduler: str | None = None

    def run(self, names: Sequence[str]) -> None:
        """Run the named notebooks, or all, once every one's parameters have been checked."""
        known = self.project.notebooks(self.profile)
        names = [Path(name).name.removesuffix(".ipynb") for name in names] or known
        for name in names:
            if not (self.project.root / "notebooks" / f"{name}.ipynb").exists():
                raise StudyError(f"there is no notebook {name!r}: {suggest(name, known)}")
        prepared = {name: self._prepare(name) for name in names}
        if self.scheduler:
            with connect(self.scheduler):
                print(f"Sweeps will run on the cluster at {self.scheduler}")
        # Long sweeps share out their cells. Otherwise the time goes in starting and compiling,
        # so it is the notebooks that are shared out.
        long = self.scheduler or (self.task, self.profile) == ("compute", "full")
        together = 1 if long else min(count_workers(self.workers), len(prepared))
        (build := self.project.root / "build").mkdir(exist_ok=True)
        logging.getLogger("papermill").setLevel(logging.ERROR)
        with (
            tempfile.TemporaryDirectory(
                ".staging", dir=build, ignore_cleanup_errors=True
            ) as folder,
            patch.dict(os.environ, JUPYTER_PATH=folder),
            contextlib.chdir(self.project.root / "notebooks"),
            tqdm(
                total=len(prepared), unit="notebook", ncols=88, smoothing=0, disable=together == 1
            ) as bar,
        ):
            stagings = {
                name: Path(folder, "kernels", f"genopheno-{i}") for i, name in enumerate(prepared)
            }

            def execute(name: str) -> tuple[str, float]:
                start = time.perf_counter()
                if together == 1:
                    print(name, flush=True)
                self._execute(name, prepared[name][1], stagings[name], together == 1)
                return name, time.perf_counter() - start

            for name, seconds in parallel_map(execute, prepared, together, ordered=False):
                staging = stagings[name]
                if self.task != "verify" and (staging / "made.json").exists():
                    self._publish(name, *prepared[name], staging)
                    write_index(self.project, self.profile)
                bar.write(f"{name}: done in {seconds:.0f} s")
                bar.update()

    def _prepare(self, name: str) -> tuple[Any, dict[str, Any]]:
        path = self.project.root / "notebooks" / f"{name}.ipynb"
        try:
            notebook = nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError):
            raise StudyError(f"{path} is not a notebook that Jupyter can read") from None
        file = self.project.root / "papermill-params" / self.profile / f"{name}.yaml"
        parameters = read_parameters(file, read_defaults(notebook, name)) | {
            "profile": self.profile
        }
        if self.task == "compute":
            self.project.manifest(self.profile, name)  # a damaged one should not fail a long run
            return notebook, parameters
        stored = self.project.stored(self.profile, name)["parameters"]
        changed = [
            key for key, value in parameters.items() if _json(stored.get(key)) != _json(value)
        ]
        if self.task == "verify" and changed:
            raise StudyError(f"{name} was stored with another {changed[0]}: compute it again")
        return notebook, parameters | stored

    def _execute(self, name: str, parameters: dict[str, Any], staging: Path, alone: bool) -> None:
        orders: dict[str, Any] = {"notebook": name, "task": self.task, "staging": str(staging)}
        orders |= {"formats": list(self.formats), "scheduler": self.scheduler}
        orders |= {"workers": self.workers if alone else 1}
        # A kernel of our own, since the one called python3 may be any interpreter on the machine.
        argv = [
            sys.executable,
            "-m",
            "ipykernel_launcher",
            "--log-level=CRITICAL",
            "-f",
            "{connection_file}",
        ]
        spec = {"argv": argv, "display_name": "genopheno", "language": "python"}
        environment = {"GENOPHENO_ORDERS": json.dumps(orders).replace("$", "$$")}  # a template
        staging.mkdir(parents=True)
        (staging / "kernel.json").write_text(json.dumps(spec | {"env": environment}))
        folder = self.profile if self.task == "compute" else f"{self.profile}-{self.task}"
        executed = self.project.root / "build" / folder / f"{name}.ipynb"
        executed.parent.mkdir(exist_ok=True)
        try:
            papermill.execute_notebook(
                _unformatted(self.project.root / "notebooks" / f"{name}.ipynb"),
                _unformatted(executed),
                parameters,
                kernel_name=staging.name,
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=sys.stderr if alone else None,
            )
        except papermill.PapermillExecutionError as error:
            raise StudyError(
                f"{name} failed in cell {error.exec_count}: {error.ename}: "
                f"{' '.join(error.evalue.split())} (see {executed})"
            ) from None
        except DeadKernelError:
            raise StudyError(
                f"{name}'s kernel died: run again to resume (see {executed})"
            ) from None
        if (staging / "began").exists() and not (staging / "made.json").exists():
            raise StudyError(f"{name} did not reach study.finish(), so nothing was stored")

    def _publish(self, name: str, notebook: Any, parameters: dict[str, Any], staging: Path) -> None:
        """Move the files into place. All are written first, so a full disk changes nothing."""
        made = json.loads((staging / "made.json").read_bytes(), parse_constant=lambda _: None)
        old = self.project.manifest(self.profile, name)
        provenance = {
            "seed": parameters["seed"],
            "versions": {"genopheno": __version__, "python": platform.python_version()}
            | {package: version(package) for package in _VERSIONED},
            "source_hash": source_hash(),
            "cpu_seconds": round(math.fsum(s["cpu_seconds"] for s in made["sweeps"].values()), 2),
        }
        if old and self.task == "redraw":
            provenance = {key: old[key] for key in provenance}
        title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        manifest = {"format": MANIFEST_FORMAT, "notebook": name, "title": title}
        manifest |= {"parameters": parameters} | provenance | made
        (staging / "manifest.json").write_bytes(_json(manifest).encode() + b"\n")
        data, figures = self.project.data(self.profile), self.project.figures(self.profile)
        for source, target in {"data": data, "figures": figures}.items():
            target.mkdir(parents=True, exist_ok=True)
            for path in staging.glob(f"{source}/*"):
                path.replace(target / path.name)
        (staging / "manifest.json").replace(data / f"{name}.json")
        for path in _files(old, data, figures) - _files(made, data, figures) if old else ():
            path.unlink(missing_ok=True)


def _files(manifest: dict[str, Any], data: Path, figures: Path) -> set[Path]:
    tables = {data / file for file in [*manifest["sweeps"], *manifest["tables"]]}
    return tables | {figures / f"{name}.png" for name in manifest["figures"]}


def _unformatted(path: Path) -> str:
    """Papermill fills in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _json(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)
