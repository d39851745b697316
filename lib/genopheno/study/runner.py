"""Run notebooks with Papermill, and publish what each makes only if all of it succeeds."""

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

from genopheno import __version__
from genopheno.checks import suggest
from genopheno.compiled import source_hash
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
        for place, (name, (notebook, parameters)) in enumerate(prepared.items(), 1):
            print(f"[{place}/{len(prepared)}] {name}", flush=True)
            start = time.perf_counter()
            (build := self.project.root / "build").mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=build, prefix="staging-") as staging:
                self._execute(name, parameters, Path(staging))
                if self.task != "verify" and Path(staging, "made.json").exists():
                    self._publish(name, notebook, parameters, Path(staging))
                    write_index(self.project, self.profile)
            print(f"  done in {time.perf_counter() - start:.0f} s", flush=True)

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

    def _execute(self, name: str, parameters: dict[str, Any], staging: Path) -> None:
        # A kernel of our own, since the one called python3 may be any interpreter on the machine.
        argv = [
            sys.executable,
            "-m",
            "ipykernel_launcher",
            "--log-level=ERROR",
            "-f",
            "{connection_file}",
        ]
        spec = {"argv": argv, "display_name": "genopheno", "language": "python"}
        (staging / "kernels" / "genopheno").mkdir(parents=True)
        (staging / "kernels" / "genopheno" / "kernel.json").write_text(json.dumps(spec))
        orders = {"notebook": name, "task": self.task, "staging": str(staging)}
        orders_text = json.dumps(
            orders
            | {"formats": list(self.formats), "workers": self.workers, "scheduler": self.scheduler}
        )
        folder = self.profile if self.task == "compute" else f"{self.profile}-{self.task}"
        executed = self.project.root / "build" / folder / f"{name}.ipynb"
        executed.parent.mkdir(exist_ok=True)
        logging.getLogger("papermill").setLevel(logging.ERROR)
        try:
            with patch.dict(os.environ, JUPYTER_PATH=str(staging), GENOPHENO_ORDERS=orders_text):
                papermill.execute_notebook(
                    _unformatted(self.project.root / "notebooks" / f"{name}.ipynb"),
                    _unformatted(executed),
                    parameters,
                    kernel_name="genopheno",
                    cwd=str(self.project.root / "notebooks"),
                    progress_bar=False,
                    request_save_on_cell_execute=False,
                    stderr_file=sys.stderr,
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
        for kind in ["sweeps", "tables", "figures"] if old else []:
            for file in old[kind].keys() - made[kind].keys() if old else ():
                (figures / f"{file}.png" if kind == "figures" else data / file).unlink(
                    missing_ok=True
                )


def _unformatted(path: Path) -> str:
    """Papermill fills in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _json(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)
