"""The progress bar of a long call. The environment variable GENOPHENO_PROGRESS=0 turns it off."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

lazy from tqdm.auto import tqdm

from genopheno._jit.events import hearing_compilation

DELAY = 2.0
"""A call that is over in so many seconds shows nothing."""

_outermost = threading.Lock()


@contextmanager
def progress(description: str, total: int, unit: str = "step") -> Iterator[Callable[..., None]]:
    """Yield `advance(amount=1)`, which any thread may call as it finishes some of `total` units.

    The bar is a widget in a notebook, and is left out where standard error is not a terminal. Only
    the outermost call of the main thread has one, and it is removed when that call ends. It says
    when the wait is for numba's compiler.
    """
    is_main = threading.current_thread() is threading.main_thread()
    is_wanted = os.environ.get("GENOPHENO_PROGRESS") != "0" and not multiprocessing.parent_process()
    if not (is_main and is_wanted and _outermost.acquire(blocking=False)):
        yield lambda amount=1: None
        return
    due, done, turn = time.monotonic() + DELAY, 0, threading.Lock()
    bar: Any = None

    def advance(amount: int = 1) -> None:
        nonlocal done, bar
        with turn:
            done += amount
            if bar is not None:
                bar.update(amount)
            elif done < total and time.monotonic() >= due:
                style = {"unit": unit, "unit_scale": total > 9999, "leave": False, "disable": None}
                bar = stack.enter_context(tqdm(None, description, total, initial=done, **style))

    def say(is_compiling: bool) -> None:
        advance(0)
        note = "compiling" * is_compiling
        if bar is not None and not bar.disable and (bar.postfix or "") != note:
            bar.set_postfix_str(note)

    with ExitStack() as stack:
        stack.callback(_outermost.release)
        stack.enter_context(hearing_compilation(say))
        yield advance
        if bar is not None:
            bar.n = total  # a widget that stops short is left on the page, in red
