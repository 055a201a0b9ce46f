"""`affray new-game` and `affray check-game`."""

import keyword
import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from affray import words
from affray.cli.options import Json, write_new
from affray.cli.output import print_json, say
from affray.errors import AffrayError, Malformed
from affray.games import find_game
from affray.games.built_in import BUILT_IN


def new_game(name: Annotated[str, typer.Argument(metavar="NAME", help="One word, such as heist.")]) -> None:
    """Write NAME.py, a small game that works, to make your own from."""
    from affray.games.plugins import name_fault

    name = words.fold(name.removesuffix(".py")).replace(" ", "_")
    if fault := name_fault(name):
        raise Malformed(fault)
    starter = files("affray.games").joinpath("starter.py").read_text("utf-8")
    kind = "".join(map(str.capitalize, name.split("_")))
    taken = keyword.iskeyword(kind) or re.search(rf"\b{kind}\b", starter)
    write_new(
        f"{name}.py", starter.replace("starter", name).replace("Starter", f"{kind}Game" if taken else kind)
    )
    say(f"Try: affray --plugin {name}.py solve {name}\nAfter each change: affray check-game {name}.py", "dim")


def check_game(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A plug-in's file, or the name of a game.")],
    json: Json = False,
) -> None:
    """Play a game at random, and say what breaks the contract that every game keeps, and how to mend it."""
    from affray.analysis.contract import Fault, checks
    from affray.games import plugins

    path = Path(file).resolve()
    games = (
        [find_game(file)]
        if file in BUILT_IN or not (path.suffix or path.exists())
        else plugins.games_of(path)
    )
    passed: dict[str, list[str]] = {}
    for game in games:
        try:
            passed[game.name] = list(checks(game))
        except (Fault, AffrayError) as error:
            raise Malformed(f"{game.name}: {error}") from None
        except Exception as error:
            raise Malformed(f"{game.name} fails{plugins.blame(error, str(path))}") from None
    if json:
        print_json({"ok": True, "games": passed})
        return
    for name, points in passed.items():
        say(f"{name} keeps the contract.", "green")
        for point in points:
            say(f"  {point}")
