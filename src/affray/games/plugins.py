"""Games that the person who runs Affray has added: files named in AFFRAY_PLUGINS, and installed packages.

Nothing that comes from a scenario, an upload, an export or a request reaches this module.
"""

import inspect
import logging
import os
import re
import sys
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from affray import words
from affray.caching import forget_results
from affray.errors import Malformed
from affray.games.built_in import BUILT_IN, VARIABLE
from affray.games.plugin_files import forget_if_edited, run_file, with_imports, with_packages
from affray.games.plugin_mistakes import collisions, idle_members, loose_ends
from affray.kit.game import Game
from affray.kit.move_fields import params
from affray.kit.parts import require_record

_classes: dict[str, Game[Any]] = {}


def add_plugin(path: str | os.PathLike[str] | type[Game[Any]]) -> None:
    """Load the games in a file, or in each file of a folder, here and in every worker process.

    Adding it again takes in any edits. A game's class can be added too, which only this process then knows.
    """
    if not isinstance(path, (str, os.PathLike)):
        forget_results()
        _classes.update((game.name, _warned(game)) for game in games_in(cast(Hashable, path)))
        return
    full = Path(path).resolve()
    if not full.exists():
        raise Malformed(f"The plug-in {words.quoted(str(path))} does not exist. Check the path.")
    listed = [*os.environ.get(VARIABLE, "").split(os.pathsep), str(full)]
    os.environ[VARIABLE] = os.pathsep.join(dict.fromkeys(filter(None, listed)))
    _files.cache_clear()
    _load.cache_clear()
    for file in _files(str(full)):
        forget_if_edited(file)
    # The game that was added last is the one that its name means.
    for name in _classes.keys() & (_load(tuple(_files(str(full)))) if _classes else ()):
        del _classes[name]


def loaded() -> Mapping[str, Game[Any]]:
    from_files = _load(tuple(files()))
    return {**from_files, **_classes} if _classes else from_files


def only_here() -> bool:
    """Whether a game has been added that no other process can load."""
    return bool(_classes)


def sources() -> list[dict[str, bytes]]:
    """For each plug-in, its file and then those that it imports, by their paths from its folder."""
    return [
        {
            each.relative_to(path.parent).as_posix(): each.read_bytes()
            for each in with_packages(path)
            if each.is_file()
        }
        for path in files()
        if path.is_file()
    ]


def files() -> list[Path]:
    return _files(os.environ.get(VARIABLE, ""))


@cache
def _files(listed: str) -> list[Path]:
    paths = (Path(each).expanduser().resolve() for each in listed.split(os.pathsep) if each)
    found = (sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path] for path in paths)
    return list(dict.fromkeys(file for group in found for file in group))


@cache
def _load(paths: tuple[Path, ...]) -> Mapping[str, Game[Any]]:
    runs: dict[str, Callable[[], object]] = {str(path): partial(run_file, path) for path in paths}
    runs |= {point.value: point.load for point in entry_points(group="affray.games")}
    games: dict[str, Game[Any]] = {}
    for source, run in runs.items():
        try:
            found = games_in(run())
            if taken := [game.name for game in found if game.name in games]:
                raise Malformed(f"Another plug-in has a game named {taken[0]}. Give this one another name.")
        except (Exception, SystemExit) as error:
            logging.getLogger("affray").warning(words.plain(_failure(error, source)))
        else:
            games |= {game.name: _warned(game) for game in found}
    return games


def _warned(game: Game[Any]) -> Game[Any]:
    """Rules that do nothing would otherwise be found only by their odds staying the same."""
    for mistake in (*collisions(game), *loose_ends(game), *idle_members(type(game), game.rulings)):
        logging.getLogger("affray").warning(words.plain(f"In the game {game.name}, {mistake}"))
    return game


@cache
def games_in(source: object) -> tuple[Game[Any], ...]:
    """The games that a module defines, or the one that a class is."""
    own = [source]
    if isinstance(source, ModuleType):
        own = [each for each in vars(source).values() if getattr(each, "__module__", "") == source.__name__]
    kinds = [
        each for each in own if inspect.isclass(each) and issubclass(each, Game) and "name" in vars(each)
    ]
    if not kinds:
        raise Malformed(
            'It has no game. Write a subclass of kit.SimpleGame, or of a game, with name = "...".'
        )
    games = tuple(kind() for kind in kinds)
    for game in games:
        for fault in _faults(game):
            raise Malformed(fault)
    return games


def games_of(path: Path) -> tuple[Game[Any], ...]:
    """Add one file's games, and give them. If it fails to load, that is an error and not a warning."""
    forget_if_edited(path)
    try:
        games = games_in(run_file(path))
    except (Exception, SystemExit) as error:
        raise Malformed(_failure(error, str(path))) from None
    add_plugin(path)
    return games


def name_fault(name: str) -> str:
    sound = re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) and name not in BUILT_IN
    return (
        ""
        if sound
        else f"A game cannot be named {words.quoted(name)}. Use a word of its own, in a-z, 0-9 and _."
    )


def _failure(error: BaseException, source: str) -> str:
    return f"The plug-in {source} did not load{blame(error, source)}"


def _faults(game: Game[Any]) -> Iterator[str]:
    yield from filter(None, [name_fault(game.name)])
    if not hasattr(game, "state"):
        yield f"{type(game).__name__} names no table. Add state = YourTable."
    for record in (game.state, game.rulings, *game.moves, *game.exchanges):
        require_record(record)
    for kind in (type(game), game.rulings):
        known = [name for name in dir(kind.__base__) if not name.startswith("_")]
        for name, value in vars(kind).items():
            new = callable(value) and name not in known and not name.startswith("_")
            if meant := new and words.nearest(name, known, cutoff=0.8):
                yield f"{kind.__name__}.{name} replaces nothing. Did you mean {meant}? If not, start it with _."
    for move in game.moves:
        try:
            params(move)
        except AttributeError:
            yield f'Each field of {move.__name__} needs a Param, as in Annotated[bool, kit.Flag("Push")].'


def culprit(error: BaseException) -> str:
    """What to say of an error that arose in a plug-in's own code, or "" if it did not."""
    passed = {Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__)}
    ranked = sorted(files(), key=lambda path: path not in passed)
    file = next((str(path) for path in ranked if passed.intersection(with_imports(path))), "")
    return file and f"The plug-in {file} fails{blame(error, file)}\naffray check-game {file} may say more."


def blame(error: BaseException, source: str) -> str:
    """The rest of a sentence about an error: the plug-in's own line, and what went wrong there."""
    module = sys.modules.get(source.partition(":")[0])
    own = Path(getattr(module, "__file__", None) or source)
    passed = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    places = [(file, line) for file, line in passed if file.parent == own.parent or file in with_imports(own)]
    places += [(Path(error.filename or own), error.lineno)] if isinstance(error, SyntaxError) else []
    lines = [f"{line}" if file == own else f"{line} of {file.name}" for file, line in places]
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    what = said if isinstance(error, Malformed) else f"{type(error).__name__}: {said}"
    return f", at line {lines[-1]}. {what}" if lines else f". {what}"
