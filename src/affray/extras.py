"""The libraries that are installed only on request."""

from importlib import import_module
from typing import Any

from affray.errors import Unavailable


def require_extra(module: str, extra: str, doing: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise Unavailable(
            f'{doing} needs the {extra} extra. In Affray\'s checkout, run: pip install ".[{extra}]"'
        ) from None
