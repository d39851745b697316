"""Limits on memory, as the kernel's documentation of control groups lays out their files."""

import pytest

from genopheno import checks

V1 = {"memory.limit_in_bytes": "300000000\n", "memory.stat": "rss 7\ntotal_rss 100000000\n"}
V2 = {"memory.max": "300000000\n", "memory.stat": "anon 100000000\nfile 190000000\n"}


@pytest.mark.parametrize(
    ("own", "limited", "files"),
    [
        ("0::/", "", V2),
        ("0::/user.slice/run.scope", "user.slice/run.scope", V2),
        ("0::/slurmstepd.scope/job_7/step_0", "slurmstepd.scope/job_7", V2),
        ("4:memory:/docker/1f", "memory", V1),
        ("5:cpu,cpuacct:/\n4:memory:/slurm/job_7/step_0\n0::/", "memory/slurm/job_7", V1),
    ],
    ids=["container", "systemd", "slurm", "container, version 1", "slurm, version 1"],
)
def test_a_limit_on_any_group_above_the_process_is_seen(own, limited, files, tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(checks, "_GROUPS", tmp_path)
    (tmp_path / "own").write_text(own + "\n")
    (tmp_path / limited).mkdir(parents=True, exist_ok=True)
    (tmp_path / "memory.max").write_text("max\n")
    checks.require_memory(2.5e8, "this", "do less")
    for name, text in files.items():
        (tmp_path / limited / name).write_text(text)
    checks.require_memory(1.5e8, "this", "do less")
    with pytest.raises(MemoryError, match=r"needs 0\.25 GB, and 0\.20 GB is free"):
        checks.require_memory(2.5e8, "this", "do less")
