"""Keeping NumPy's linear algebra to one thread.

Threads add in another order, which changes a solution's last digits. On matrices this small they are also slower.
"""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""The environment that does it for a new process."""

_lock = threading.Lock()
_before: list[int] = []


@contextmanager
def one_thread() -> Iterator[None]:
    """Does it in this process, until the last caller is done, if NumPy has its usual OpenBLAS."""
    count, limit = _controls()
    with _lock:
        _before.append(count())
        limit(1)
    try:
        yield
    finally:
        with _lock:
            limit(_before.pop())


@cache
def _controls() -> tuple[Any, Any]:
    home = Path(np.__file__).parent
    bundled = (*home.parent.glob("numpy.libs/*openblas*"), *home.glob(".dylibs/*openblas*"))
    libraries = bundled or home.glob("_core/_multiarray_umath.*")
    for library, prefix, suffix in product(libraries, ("scipy_openblas", "openblas"), ("64_", "")):
        with suppress(OSError, AttributeError):
            found = ctypes.CDLL(str(library))
            return found[f"{prefix}_get_num_threads{suffix}"], found[f"{prefix}_set_num_threads{suffix}"]
    return lambda: 1, lambda threads: None
