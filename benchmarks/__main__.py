"""Run the benchmarks named, or all, print each row, and update results.csv."""

import os
import sys
from importlib import import_module
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

import pandas as pd  # noqa: E402

from report import write  # noqa: E402


def main(names: list[str]) -> None:
    known = [path.stem.removeprefix("bench_") for path in sorted(HERE.glob("bench_*.py"))]
    if unknown := set(names) - set(known):
        sys.exit(f"there is no benchmark {unknown.pop()!r}: choose from {', '.join(known)}")
    file, rows = HERE / "results.csv", []
    for name in names or known:
        for row in import_module(f"bench_{name}").rows():
            missed = "  MISSED" if row.ratio < row.target else ""
            print(
                f"{row.work}, {row.size}: {row.ratio:,.2f}x {row.peer}", f"({row.target:g}){missed}"
            )
            rows.append({"benchmark": name, **row._asdict()})
    results = pd.DataFrame(rows)
    if names and file.exists():
        others = pd.read_csv(file).query("benchmark not in @names")
        results = pd.concat([others, results]).sort_values("benchmark", kind="stable")
    results.to_csv(file, index=False, float_format="%.4g")
    write(results)
    if any(row["ratio"] < row["target"] for row in rows):
        sys.exit("A target was missed.")


main(sys.argv[1:])
