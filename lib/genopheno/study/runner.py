"""Run notebooks with Papermill, and publish what each makes only if all of it succeeds."""

import contextlib
import json
import logging
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from genopheno.checks import suggest
from genopheno.runs import count_workers, parallel_map
from genopheno.study.cluster import connect
from genopheno.study.edits import record
from genopheno.study.pages.gallery import write_index
from genopheno.study.pages.stored_cells import write_stored_cells
from genopheno.study.parameters import read_defaults, read_parameters
from genopheno.study.project import Orders, Project, StudyError
from genopheno.study.publish import publish


class _Job(NamedTuple):
    path: Path
    title: str
    parameters: dict[str, Any]
    code: dict[str, Any]


@dataclass(frozen=True)
class Runner:
    """One task in one profile: to compute, redraw or verify, or to show stored results.

    Showing is redrawing with nothing stored. It leaves only the executed notebooks. In `quick`
    it is for the tutorials, which have no stored results.
    """

    project: Project
    task: str
    profile: str
    formats: Sequence[str] = ()
    workers: int | None = None
    scheduler: str | None = None
    fresh: bool = False

    def find(self, names: Sequence[str]) -> list[Path]:
        """Return the named notebooks, or all those of the profile."""
        known = self.project.notebooks(self.profile)
        stems = dict.fromkeys(Path(name).name.removesuffix(".ipynb") for name in names)
        paths = [self.project.notebook(name) for name in stems or known]
        for path in paths:
            if not path.exists():
                raise StudyError(f"there is no notebook {path.stem!r}: {suggest(path.stem, known)}")
        return paths

    def run(self, names: Sequence[str]) -> None:
        """Run the named notebooks, or all, once every one's parameters have been checked."""
        paths, jobs = self.find(names), []
        failures: dict[Path, StudyError] = {}
        for path in paths:
            with self._noting(path, failures):
                jobs.append(self._prepare(path))
        if self.scheduler:
            with connect(self.scheduler):
                print(f"Sweeps will run on the cluster at {self.scheduler}")
        for job in jobs if self.fresh else ():
            # All at once, so that no old cell is left for an interrupted run to resume from.
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(self.project.checkpoints(self.profile, job.path.stem))
        # Long sweeps share out their cells. Otherwise the time goes in starting and compiling,
        # so it is the notebooks that are shared out.
        long = self.scheduler or (self.task, self.profile) == ("compute", "full")
        together = 1 if long else min(count_workers(self.workers), len(jobs) or 1)
        alone = together == 1
        settings = self.formats, self.workers if alone else 1, self.scheduler
        (build := self.project.root / "build").mkdir(exist_ok=True)
        logging.getLogger("papermill").setLevel(logging.ERROR)
        with (
            tempfile.TemporaryDirectory(".staging", dir=build, ignore_cleanup_errors=True) as home,
            patch.dict(os.environ, JUPYTER_PATH=home),
            contextlib.chdir(self.project.root / "notebooks"),
            tqdm(total=len(jobs), unit="notebook", ncols=88, smoothing=0, disable=alone) as bar,
        ):

            def execute(job: _Job) -> tuple[_Job, Orders, float]:
                staging = Path(home, "kernels", f"genopheno-{jobs.index(job)}")
                orders = Orders(job.path.stem, self.task, str(staging), *settings)
                start = time.perf_counter()
                with self._noting(job.path, failures):
                    self._execute(job, orders, alone)
                return job, orders, time.perf_counter() - start

            for job, orders, seconds in parallel_map(execute, jobs, together, ordered=False):
                if (
                    self.task in ("compute", "redraw")
                    and Path(orders.staging, "made.json").exists()
                ):
                    self._publish(job, orders, seconds)
                outcome = "FAILED" if job.path in failures else "done"
                bar.write(f"{orders.notebook}: {outcome} in {seconds:.0f} s")
                bar.update()
        if failures:
            lines = "".join(f"\n  {failures[path]}" for path in paths if path in failures)
            raise StudyError(f"{len(failures)} of {len(paths)} notebooks did not verify:{lines}")

    def executed(self, name: str) -> Path:
        """Return where a notebook is left, with its outputs, once it has run."""
        folder = self.profile if self.task == "compute" else f"{self.profile}-{self.task}"
        return self.project.root / "build" / folder / f"{name}.ipynb"

    def _publish(self, job: _Job, orders: Orders, seconds: float) -> None:
        about = {"title": job.title, "parameters": job.parameters, "code": job.code}
        publish(self.project, orders, about, seconds)
        write_index(self.project, self.profile)
        if self.profile == "full":
            drawn = _drawn(self.executed(orders.notebook), job.path)
            write_stored_cells(self.project, orders.notebook, drawn)

    @contextlib.contextmanager
    def _noting(self, path: Path, failures: dict[Path, StudyError]) -> Iterator[None]:
        """Let `verify` go on after a notebook has failed. Any other task stops."""
        try:
            yield
        except StudyError as error:
            if self.task != "verify":
                raise
            failures[path] = error

    def _prepare(self, path: Path) -> _Job:
        name = path.stem
        try:
            notebook = nbformat.read(path, as_version=4)
        except ValueError, nbformat.ValidationError:
            raise StudyError(f"{path} is not a notebook that Jupyter can read") from None
        file = self.project.root / "papermill-params" / self.profile / f"{name}.yaml"
        defaults = read_defaults(notebook, name)
        parameters = read_parameters(file, defaults) | {"profile": self.profile}
        code = record(_code(notebook), defaults, parameters)
        title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        if self.task == "compute" or (self.task, self.profile) == ("show", "quick"):
            self.project.manifest(self.profile, name)  # a damaged one should not fail a long run
            return _Job(path, title, parameters, code)
        stored = self.project.stored(self.profile, name)["parameters"]
        for key, value in parameters.items():
            if self.task == "verify" and json.dumps(stored.get(key)) != json.dumps(value):
                raise StudyError(f"{name} was stored with another {key}: compute it again")
        return _Job(path, title, parameters | stored, code)

    def _execute(self, job: _Job, orders: Orders, alone: bool) -> None:
        name, staging = orders.notebook, Path(orders.staging)
        executed = self.executed(name)
        executed.parent.mkdir(exist_ok=True)
        if alone:
            print(name, flush=True)
        try:
            papermill.execute_notebook(
                _unformatted(job.path),
                _unformatted(executed),
                job.parameters,
                kernel_name=_write_kernel(orders),
                language="python",
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=sys.stderr if alone else None,
            )
        except papermill.PapermillExecutionError as error:
            fault = f"{error.ename}: {' '.join(error.evalue.split())}"
            if re.match(r"(Import|ModuleNotFound)Error: .*'genopheno\.", fault):
                fault += ". If an earlier version made this folder, run `genopheno init --upgrade`"
            raise StudyError(
                f"{name} failed in cell {error.exec_count}: {fault} (see {executed})"
            ) from None
        except DeadKernelError:
            raise StudyError(
                f"{name}'s kernel died: run again to resume (see {executed})"
            ) from None
        if (staging / "began").exists() and not (staging / "made.json").exists():
            raise StudyError(f"{name} did not reach study.finish(), so nothing was stored")


def _code(notebook: Any) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def _drawn(executed: Path, source: Path) -> dict[str, int]:
    """Number the code cell that drew each figure, unless the code has been edited since it ran."""
    ran, saved = (nbformat.read(path, as_version=4) for path in (executed, source))
    ran.cells = [cell for cell in ran.cells if "injected-parameters" not in cell.metadata.tags]
    outputs = [cell.outputs for cell in ran.cells if cell.cell_type == "code"]
    return {
        output.metadata["figure"]: number
        for number, shown in enumerate(outputs if _code(ran) == _code(saved) else [])
        for output in shown
        if "figure" in output.get("metadata", {})
    }


def _write_kernel(orders: Orders) -> str:
    """Name a kernel that has the orders. The one called python3 may be any interpreter."""
    argv = [sys.executable, "-m", "ipykernel_launcher", "--log-level=CRITICAL"]
    spec = {
        "argv": [*argv, "-f", "{connection_file}"],
        "display_name": "genopheno",
        "language": "python",
        "env": {
            "GENOPHENO_ORDERS": json.dumps(orders).replace("$", "$$"),  # read as a template
            "GENOPHENO_PROGRESS": "0",  # nobody would see a widget
        },
    }
    (staging := Path(orders.staging)).mkdir(parents=True)
    (staging / "kernel.json").write_text(json.dumps(spec))
    return staging.name


def _unformatted(path: Path) -> str:
    """Papermill fills in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")
