"""A cache for what is read off a class, which the number of classes bounds, and emptying all the others."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


def per_class(read: Callable[[type[Any]], T]) -> Callable[[type[Any]], T]:
    return cast("Callable[[type[Any]], T]", cache(read))


def forget_results() -> None:
    """Empty each bounded cache, since a rule that keys one may read a notebook's variable that has changed."""
    for module in [module for name, module in sys.modules.items() if name.startswith("affray.")]:
        for each in list(vars(module).values()):
            if type(each) is type(cache(len)) and each.cache_parameters()["maxsize"]:
                each.cache_clear()
