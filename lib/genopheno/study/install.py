"""Put the notebooks, their parameters and the stored results in a folder of the user's."""

from pathlib import Path

from genopheno.study.project import write_whole

FOLDERS = ("notebooks", "docs", "data/published", "data/full", "papermill-params")
"""What the wheel carries. The last marks a folder as a project, and so is copied last."""


def install(folder: Path) -> tuple[int, int]:
    """Copy what the folder lacks, and return how many files were added and kept."""
    package = Path(__file__).parents[1]
    source = package / "bundled" if (package / "bundled").is_dir() else package.parents[1]
    added = kept = 0
    for name in FOLDERS:
        for path in sorted((source / name).rglob("*.*")):
            target = folder / path.relative_to(source)
            if ".ipynb_checkpoints" in path.parts:
                continue
            if target.exists():
                kept += 1
            else:
                write_whole(target, path.read_bytes())
                added += 1
    return added, kept
