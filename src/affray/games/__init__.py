"""The games. Each is a folder with `one_off.py`, `game.py`, `example.toml` and `template.toml`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from affray import words

if TYPE_CHECKING:
    from affray.kit.game import Game
    from affray.kit.one_off import OneOff

TITLES = {
    "dawn": "Dawn of the Merciless",
    "dragons": "Age of Dragons",
    "donjons": "Donjons & Dragoons",
    "medievalien": "MedievAlien",
}


def game_name(typed: object) -> str:
    """A game's short name, from that or its full title."""
    word = words.name(typed, "The game")
    spelt = words.fold(word).replace(" and ", " & ").replace(" ", "")
    titled = (name for name, title in TITLES.items() if words.fold(title).replace(" ", "") == spelt)
    return next(titled, None) or words.match(word, TITLES, "game")


def find_game(typed: object) -> "Game[Any]":
    found: Game[Any] = import_module(f"{__name__}.{game_name(typed)}.game").GAME
    return found


def find_one_off(typed: object) -> "OneOff":
    folder = f"{__name__}.{game_name(typed)}"
    found: OneOff = import_module(
        f"{folder}.single_roll" if find_spec(f"{folder}.single_roll") else f"{folder}.one_off"
    ).ONE_OFF
    return found
