"""Mistakes in a plug-in's classes that Python lets pass, each with its fix."""

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from affray import words
from affray.errors import AffrayError
from affray.games.plugin_files import with_imports
from affray.kit.game import Game
from affray.kit.moves import Move
from affray.kit.params import Die, Formula, Number
from affray.kit.parts import declared
from affray.kit.rulings import Rules
from affray.kit.simple.conflict import meters
from affray.kit.simple.game import SimpleGame
from affray.kit.simple.throws import Action

_NARROWED = ("characters", "rulings", "who")
"""The kit's fields that a game may declare again."""
_SHEET_KEYS = ("name", "count", "who", "was", "verb", "group", "begin", "allow", "parts", "sheet")
_FILE_KEYS = ("game", "title", "story", "coming", "conflict", "party", "foes", "verb", "group", "begin")


def _is_own(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    return package != "affray" and package not in sys.stdlib_module_names


def _given(kind: type) -> set[str]:
    """The names that a class has from Affray."""
    bases = [base for base in kind.__mro__ if not _is_own(base)]
    return {name for base in bases for name in (*vars(base), *inspect.get_annotations(base))}


def records(game: Game[Any]) -> tuple[type, ...]:
    sheet = [game.sheet()] if isinstance(game, SimpleGame) else []
    return tuple(dict.fromkeys((game.state, *sheet, *game.moves, *game.exchanges)))


def collisions(game: Game[Any]) -> Iterator[str]:
    """Fields under a name that the kit has a use for, in the class itself or in the files and forms made of it."""
    if not isinstance(game, SimpleGame):
        return
    keys = {game.state: _FILE_KEYS, game.sheet(): _SHEET_KEYS}
    for kind in records(game):
        taken = (_given(kind) | declared(kind).keys() & {*keys.get(kind, ())}).difference(_NARROWED)
        for base in filter(_is_own, kind.__mro__):
            for name in taken.intersection(
                inspect.get_annotations(base), (each.name for each in fields(kind))
            ):
                yield f"the field {base.__name__}.{name} collides with the kit's own {name}. Give it another name."


def loose_ends(game: Game[Any]) -> Iterator[str]:
    """A name that stands for nothing, and rulings that no game has taken up."""
    tactics = [each.name for each in game.tactics]
    for kind in records(game):
        if issubclass(kind, Action) and kind.tactic and kind.tactic not in tactics:
            hint = words.suggestion(kind.tactic, tactics) if tactics else "Declare it in the game's tactics."
            yield f"{kind.__name__} waits for the tactic {kind.tactic}, which the game does not have. {hint}"
        held = [each.name for each in fields(kind)]
        for name, meter in meters(kind).items():
            if isinstance(meter.of, str) and meter.of not in held:
                yield f"the Meter on {kind.__name__}.{name} is out of no field. {words.suggestion(meter.of, held)}"
    module = sys.modules.get(type(game).__module__)
    own = (
        [each for each in vars(module).values() if isinstance(each, type) and _is_own(each)] if module else []
    )
    taken = {base for each in own if issubclass(each, Game) for base in each.rulings.__mro__}
    for each in own if getattr(module, "__file__", None) else ():
        if issubclass(each, Rules) and each not in taken and each.__module__ == type(game).__module__:
            yield f"no game uses the rules in {each.__name__}. Give yours the line: rulings = {each.__name__}"


def unfit_fields(game: Game[Any]) -> Iterator[str]:
    """Dice and numbers that break what their own Param declares, so that no sheet could be made with them."""
    for kind in filter(_is_own, records(game)):
        for name, each in declared(kind).items():
            param, field = each.param, f"{kind.__name__}.{name}"
            if isinstance(param, Die) and param.options:
                yield f"the die sizes of {field} are passed over. Name them: kit.Die(..., sizes=(6, 8))."
            elif (
                isinstance(param, (Die, Number, Formula)) and not each.required and not issubclass(kind, Move)
            ):
                try:
                    param.read(each.show(each.default))
                except AffrayError as error:
                    yield f"the default of {field} is not one that it allows. {error}"


def idle_members(*kinds: type) -> Iterator[str]:
    """Methods and settings that override nothing, and that the plug-in never uses either."""
    own = {base: kind for kind in kinds for base in kind.__mro__ if _is_own(base)}
    used: Counter[str] | None = None
    for base, kind in own.items():
        known, held = _given(kind), [each.name for each in fields(kind)] if is_dataclass(kind) else []
        for name in (name for name in vars(base) if not name.startswith("_")):
            if name in held and name not in inspect.get_annotations(base):
                yield f"{base.__name__}.{name} changes no default. Annotate it as its field is, under @kit.record."
            elif name not in known and name not in held:
                used = _used(*own) if used is None else used
                if not used[name]:
                    meant = words.nearest(
                        name, [each for each in known if not each.startswith("_")], cutoff=0.7
                    )
                    fix = (
                        f"Did you mean {meant}?"
                        if meant
                        else "Check its name, and the class that it belongs in."
                    )
                    yield f"{base.__name__}.{name} overrides nothing, and nothing uses it. {fix}"


def _used(*kinds: type) -> Counter[str]:
    """How often each name is read in these classes' files, but for within a method of that name."""
    files: set[Path] = set()
    used: Counter[str] = Counter()
    for kind in kinds:
        if file := getattr(sys.modules.get(kind.__module__), "__file__", None):
            files.update(with_imports(Path(file)))
        else:  # a notebook's cell has no file to search, so any name may be in use
            used.update(list(vars(kind)))
    for file in files:
        with suppress(OSError, SyntaxError, ValueError):
            tree = ast.parse(file.read_bytes())
            used.update(_read(tree))
            methods = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
            used.subtract(node.name for node in methods for name in _read(node) if name == node.name)
    return used


def _read(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.Name(id=name, ctx=ast.Load()) | ast.Constant(value=str(name)):
                yield name
