"""Kernels stay inside their arrays. `guard_pages` says how that is seen."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="this needs mprotect")

STRAY = """
import numpy as np
from genopheno._jit import kernel
from genopheno._jit.intrinsics import pointer
from genopheno._jit.simd import load, splat, store, total

stray = kernel(lambda array, at: {})
stray(np.zeros(10, np.uint8), {})
print("inside", flush=True)
stray(np.zeros(10, np.uint8), {})
"""
PAST_A_SET = """
from genopheno._jit import kernel
from genopheno._kernels.bitsets import add, new_set

stray = kernel(lambda members, number: add(members, number))
stray(new_set(64), 63)
print("inside", flush=True)
stray(new_set(64), 64)
"""


def guarded(side, code):
    environment = os.environ | {"GUARD_PAGES": side, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-X", "faulthandler", "-c", f"import guard_pages\n{code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("side", ["before", "after"])
def test_the_kernels_stay_inside_their_arrays(side):
    done = guarded(side, "import guarded_calls")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("side", "access", "inside", "outside"),
    [
        ("before", "pointer(array)[at]", 0, -1),
        ("after", "total(load(array, at, 4))", 6, 7),
        ("after", "store(array, at, splat(np.uint8(1), 4))", 6, 7),
    ],
)
def test_one_byte_too_far_is_caught(side, access, inside, outside):
    done = guarded(side, STRAY.format(access, inside, outside))
    assert done.stdout == "inside\n", done.stderr
    assert -done.returncode in (signal.SIGSEGV, signal.SIGBUS)


def test_numbas_own_bounds_check_sees_into_the_librarys_code():
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", PAST_A_SET]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout == "inside\n" and "IndexError" in done.stderr
