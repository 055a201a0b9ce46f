"""Keeping NumPy's linear algebra to one thread.

Threads add in another order, which changes a solution's last digits. On matrices this small they are also slower.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np  # noqa: F401 (the controller finds only the libraries that are loaded)

_POOLS: Any = None
if sys.platform != "emscripten":  # in a browser NumPy has no threads to limit
    from threadpoolctl import ThreadpoolController

    _POOLS = ThreadpoolController()
_lock = threading.Lock()
_limits: list[Any] = []


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last caller in any thread is done."""
    if _POOLS is None:
        yield
        return
    with _lock:
        _limits.append(_POOLS.limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()
