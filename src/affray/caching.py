"""A cache for what is read off a class, which the number of classes bounds."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


def per_class(read: Callable[[type[Any]], T]) -> Callable[[type[Any]], T]:
    return cast("Callable[[type[Any]], T]", cache(read))
