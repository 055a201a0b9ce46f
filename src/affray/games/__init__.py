"""Finding a game by its name. A built-in one is found without loading any plug-in, which takes time."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from affray import words
from affray.errors import Unknown
from affray.games.built_in import BUILT_IN, plugin_fix

if TYPE_CHECKING:
    from affray.kit.game import Game
    from affray.kit.single_rolls import SingleRoll


def _added() -> "Mapping[str, Game[Any]]":
    from affray.games import plugins

    return plugins.loaded()


class _Titles(Mapping[str, str]):
    def __getitem__(self, name: str) -> str:
        return BUILT_IN.get(name) or _added()[name].title

    def __iter__(self) -> Iterator[str]:
        yield from BUILT_IN
        yield from _added()

    def __len__(self) -> int:
        return len(BUILT_IN) + len(_added())


TITLES: Mapping[str, str] = _Titles()


def game_name(typed: object) -> str:
    """A game's short name, from that or its full title."""
    word = words.name(typed, "The game")
    if word in TITLES:
        return word
    spelt = words.fold(word).replace(" and ", " & ").replace(" ", "")
    titled = (name for name, title in TITLES.items() if words.fold(title).replace(" ", "") == spelt)
    try:
        return next(titled, None) or words.match(word, TITLES, "game")
    except Unknown as error:
        raise Unknown(f"{error} {plugin_fix('If it is a plug-in, load it with --plugin FILE.')}") from None


def find_game(typed: object) -> "Game[Any]":
    name = game_name(typed)
    return import_module(f"{__name__}.{name}.game").GAME if name in BUILT_IN else _added()[name]


def find_single_roll(typed: object) -> "SingleRoll":
    name = game_name(typed)
    if name in BUILT_IN:
        found: SingleRoll = import_module(f"{__name__}.{name}.single_roll").SINGLE_ROLL
        return found
    game = _added()[name]
    if game.single_roll:
        return game.single_roll.under(game.rulings)
    if base := _changed_by(game):
        return find_single_roll(base).under(game.rulings)
    from affray.kit.plain_roll import added_up, single_roll

    return single_roll(added_up).under(game.rulings)


def _changed_by(game: "Game[Any]") -> str:
    """The built-in game that this one is a house rule of, if any."""
    return next((name for kind in type(game).__mro__ if (name := vars(kind).get("name")) in BUILT_IN), "")


def scenario_texts(name: str) -> dict[str, str]:
    """A game's own scenarios by their files' stems: "example", "example-hunt" and "template"."""
    if name in BUILT_IN:
        found = sorted(Path(__file__).with_name(name).glob("*.toml"), key=lambda f: (len(f.name), f.name))
        return {file.stem: file.read_text("utf-8") for file in found}
    game = _added()[name]
    base = _changed_by(game)
    texts = (
        scenario_texts(base)
        if base and not game.example
        else dict.fromkeys(("example", "template"), game.example)
    )
    heads = ((stem, re.sub(r"(?m)^\s*game *=.*\n", "", dedent(text)).strip()) for stem, text in texts.items())
    return {stem: f'game = "{name}"\n{text}\n' for stem, text in heads if text or stem == "template"}
