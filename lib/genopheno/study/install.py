"""Put the notebooks, their parameters and the stored results in a folder of the user's."""

from pathlib import Path

from genopheno.study.project import write_whole

FOLDERS = ("notebooks", "docs", "data/published", "data/full", "papermill-params")
"""What the wheel carries. The last marks a folder as a project, and so is copied last."""

_PACKAGE = Path(__file__).parents[1]
SOURCE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
"""Where those folders are: in the installed wheel, or in a clone."""


def install(folder: Path) -> tuple[int, int]:
    """Copy what the folder lacks, and return how many files were added and kept."""
    added = kept = 0
    for name in FOLDERS:
        for path in sorted((SOURCE / name).rglob("*.*")):
            target = folder / path.relative_to(SOURCE)
            if {".ipynb_checkpoints", "__pycache__"} & set(path.parts):
                continue
            if target.exists():
                kept += 1
            else:
                write_whole(target, path.read_bytes())
                added += 1
    return added, kept
