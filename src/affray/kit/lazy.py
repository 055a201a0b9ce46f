"""A module whose names are imported on first use, so that one roll does not wait for Pydantic or NumPy."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def exports(module: dict[str, Any], homes: Mapping[str, str]) -> Callable[[str], Any]:
    """The module's `__getattr__`, from its globals and the names that each module of `affray` gives it."""

    def find(name: str) -> Any:
        for home, names in homes.items():
            if name in names.split():
                # Kept, since a game's rules look these up at every roll.
                return module.setdefault(name, getattr(import_module(f"affray.{home}"), name))
        raise AttributeError(f"module {module['__name__']!r} has no attribute {name!r}")

    return find
