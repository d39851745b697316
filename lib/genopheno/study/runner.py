"""Run notebooks with Papermill, and publish what each makes only if all of it succeeds."""

import contextlib
import json
import logging
import os
import sys
import tempfile
import time
from collections.abc import Sequence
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
from genopheno.study.gallery import write_index
from genopheno.study.parameters import read_defaults, read_parameters
from genopheno.study.project import Orders, Project, StudyError
from genopheno.study.publish import publish


class _Job(NamedTuple):
    path: Path
    title: str
    parameters: dict[str, Any]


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
        stems = dict.fromkeys(Path(name).name.removesuffix(".ipynb") for name in names)
        jobs = [*map(self._prepare, stems or self.project.notebooks(self.profile))]
        if self.scheduler:
            with connect(self.scheduler):
                print(f"Sweeps will run on the cluster at {self.scheduler}")
        # Long sweeps share out their cells. Otherwise the time goes in starting and compiling,
        # so it is the notebooks that are shared out.
        long = self.scheduler or (self.task, self.profile) == ("compute", "full")
        together = 1 if long else min(count_workers(self.workers), len(jobs))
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
                self._execute(job, orders, alone)
                return job, orders, time.perf_counter() - start

            for job, orders, seconds in parallel_map(execute, jobs, together, ordered=False):
                if self.task != "verify" and Path(orders.staging, "made.json").exists():
                    publish(self.project, orders, job.title, job.parameters, seconds)
                    write_index(self.project, self.profile)
                bar.write(f"{orders.notebook}: done in {seconds:.0f} s")
                bar.update()

    def _prepare(self, name: str) -> _Job:
        path = self.project.root / "notebooks" / f"{name}.ipynb"
        if not path.exists():
            known = self.project.notebooks(self.profile)
            raise StudyError(f"there is no notebook {name!r}: {suggest(name, known)}")
        try:
            notebook = nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError):
            raise StudyError(f"{path} is not a notebook that Jupyter can read") from None
        file = self.project.root / "papermill-params" / self.profile / f"{name}.yaml"
        parameters = read_parameters(file, read_defaults(notebook, name))
        parameters["profile"] = self.profile
        title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        if self.task == "compute":
            self.project.manifest(self.profile, name)  # a damaged one should not fail a long run
            return _Job(path, title, parameters)
        stored = self.project.stored(self.profile, name)["parameters"]
        for key, value in parameters.items():
            if self.task == "verify" and json.dumps(stored.get(key)) != json.dumps(value):
                raise StudyError(f"{name} was stored with another {key}: compute it again")
        return _Job(path, title, parameters | stored)

    def _execute(self, job: _Job, orders: Orders, alone: bool) -> None:
        name, staging = orders.notebook, Path(orders.staging)
        folder = self.profile if self.task == "compute" else f"{self.profile}-{self.task}"
        executed = self.project.root / "build" / folder / job.path.name
        executed.parent.mkdir(exist_ok=True)
        if alone:
            print(name, flush=True)
        try:
            papermill.execute_notebook(
                _unformatted(job.path),
                _unformatted(executed),
                job.parameters,
                kernel_name=_write_kernel(orders),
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


def _write_kernel(orders: Orders) -> str:
    """Name a kernel that has the orders. The one called python3 may be any interpreter."""
    argv = [sys.executable, "-m", "ipykernel_launcher", "--log-level=CRITICAL"]
    spec = {
        "argv": [*argv, "-f", "{connection_file}"],
        "display_name": "genopheno",
        "language": "python",
        "env": {"GENOPHENO_ORDERS": json.dumps(orders).replace("$", "$$")},  # read as a template
    }
    (staging := Path(orders.staging)).mkdir(parents=True)
    (staging / "kernel.json").write_text(json.dumps(spec))
    return staging.name


def _unformatted(path: Path) -> str:
    """Papermill fills in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")
