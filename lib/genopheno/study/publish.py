"""Turn what a notebook has staged into stored results, with their manifest."""

import json
import math
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from genopheno import __version__
from genopheno.compiled import source_hash
from genopheno.study.project import MANIFEST_FORMAT, Orders, Project

_VERSIONED = ["numpy", "numba", "scipy", "pandas", "matplotlib", "igraph"]


def publish(
    project: Project, orders: Orders, title: str, parameters: dict[str, Any], seconds: float
) -> None:
    """Move the files into place. All are written first, so a full disk changes nothing."""
    staging, name, profile = Path(orders.staging), orders.notebook, parameters["profile"]
    made = json.loads((staging / "made.json").read_bytes(), parse_constant=lambda _: None)
    old = project.manifest(profile, name) or {}
    provenance = {
        "seed": parameters["seed"],
        "versions": {"genopheno": __version__, "python": platform.python_version()}
        | {package: version(package) for package in _VERSIONED},
        "source_hash": source_hash(),
        "cpu_seconds": round(math.fsum(s["cpu_seconds"] for s in made["sweeps"].values()), 2),
        "run": {"wall_seconds": round(seconds, 1)} | made.pop("run"),
    }
    if orders.task == "redraw":
        provenance = {key: old[key] for key in provenance if key in old}
    manifest = {"format": MANIFEST_FORMAT, "notebook": name, "title": title}
    manifest |= {"parameters": parameters} | provenance | made
    text = json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"
    (staging / "manifest.json").write_bytes(text.encode())
    data, figures = project.data(profile), project.figures(profile)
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
