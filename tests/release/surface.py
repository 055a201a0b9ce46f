"""Everything that a user's program can lean on, one fact a line.

Run this module to record additions. A class's member is public only once it is named, which pins it:
`python -m tests.release.surface affray.kit.Conflict.out`.
"""

import inspect
import json
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import typer
from typer.testing import CliRunner

import affray
from affray import errors, limits, words
from affray.cli.commands import application as command_line
from affray.cli.single_roll import odds_flags, roll_flags
from affray.engine.position import Position
from affray.games import TITLES, find_game, find_single_roll
from affray.kit.move_fields import params
from affray.kit.rulings import settings
from affray.scenarios.reading import examples
from affray.scenarios.schema import json_schema
from affray.web.app import application
from affray.web.hosting import Hosting
from affray.web.network import Network

PINNED = Path(__file__).with_name("surface.txt")

# These have no `__all__`: as with a class, only the members that are named are public.
IN_PART = (limits, words)
SINGLE_ROLLS = {
    "dawn": ["d10 2d8", "--vs", "hard"],
    "dragons": ["3", "--technique", "100", "--vs", "70"],
    "donjons": ["4", "--level", "2"],
    "medievalien": ["3"],
}
QUESTIONS = [
    *(["roll", game, *asked, "--seed", "1"] for game, asked in SINGLE_ROLLS.items()),
    *(["odds", game, *asked] for game, asked in SINGLE_ROLLS.items()),
    *(["solve", game] for game in TITLES),
    *(["play", game, "--auto", "--seed", "1"] for game in TITLES),
    ["odds", "donjons", "--table"],
    ["simulate", "donjons", "--runs", "10", "--seed", "1"],
    ["sweep", "medievalien", "--vary", "clues=0,1"],
    ["compare", "donjons", "donjons"],
    ["balance", "medievalien", "--target", "70%", "--effort", "3"],
    ["rules", "dawn"],
    ["examples"],
    ["check", "dawn"],
    ["campaigns"],
]
# Objects under these keys are keyed by values or by the user's own words.
OPEN_ENDED = {
    *("data", "details", "toll", "averages", "changes", "values", "choices"),
    *("lengths", "out", "sides", "conflicts", "columns"),
    *("total", "effect", "cost", "hitches", "misfortunes", "successes"),
}


def calling(name, function):
    """A parameter may be added after the others, and only with a default."""
    taken = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    yield f"{name} needs ({', '.join(p.name for p in taken if p.default is p.empty)})"
    for place, each in enumerate(taken):
        yield f"{name} takes {each.name}" + ("" if each.kind is each.KEYWORD_ONLY else f" at {place}")


def has(owner, member):
    """On a class, that includes a bare annotation and what `__init__` sets."""
    kinds = getattr(owner, "__mro__", ())
    made = (vars(kind).get("__init__") for kind in kinds)
    return (
        hasattr(owner, member)
        or any(member in inspect.get_annotations(kind) for kind in kinds)
        or any(f"self.{member}" in inspect.getsource(each) for each in made if written(each))
    )


def written(function):
    return inspect.isfunction(function) and function.__code__.co_filename.endswith(".py")


def members(name, owner, listed):
    for member in (each.removeprefix(f"{name}.") for each in listed if each.rpartition(".")[0] == name):
        if inspect.isfunction(found := getattr(owner, member, None)):
            yield from calling(f"{name}.{member}", found)
        elif has(owner, member):
            yield f"{name}.{member}"


def library(named):
    listed = {line.split()[0] for line in (*pinned(), *named)}
    for module in (affray, *(import_module(f"affray.{name}") for name in ("kit", "kit.full", *TITLES))):
        for export in module.__all__:
            name, thing = f"{module.__name__}.{export}", getattr(module, export)
            yield name
            if hasattr(thing, "verb") or inspect.isfunction(thing):
                yield from calling(name, thing)
            if inspect.isclass(thing):
                yield from members(name, thing, listed)
    for module in IN_PART:
        yield from members(module.__name__, module, listed)
    for name, error in inspect.getmembers(errors, inspect.isclass):
        yield from (f"affray.errors.{name} is a {base.__name__}" for base in error.__mro__[1:-2])


def flags():
    root = typer.main.get_command(command_line())
    for name, command in {"": root, **root.commands}.items():
        for place, param in enumerate(command.params):
            spelt = [*param.opts, *param.secondary_opts] if param.opts[0][0] == "-" else [f"argument {place}"]
            yield from (f"command {name} {each}" for each in spelt)
    for parser in (roll_flags(), odds_flags()):
        yield from (f"command {parser.prog.split()[1]} --{key}" for key in vars(parser.parse_args([])))
    for game in TITLES:
        single = find_single_roll(game)
        yield from (f"command roll {game} --{key}" for key in (*single.options, *single.roll_options))


def keys(data, path):
    if isinstance(data, list):
        for item in data:
            yield from keys(item, f"{path}[]")
    elif isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            if key not in OPEN_ENDED:
                yield from keys(value, f"{path}.{key}")


def json_fields():
    runner, app = CliRunner(), command_line()
    for asked in QUESTIONS:
        result = runner.invoke(app, [*asked, "--json"], catch_exceptions=False)
        yield from keys(json.loads(result.stdout), f"json {' '.join(asked[:2])} ")


def properties(schemas, prefix):
    for name, schema in schemas.items():
        yield from (f"{prefix} {name}.{key}" for key in schema.get("properties", ()))


def games():
    yield from (f"example {name}" for name in examples())
    for name in TITLES:
        game = find_game(name)
        yield from properties(json_schema([name])["definitions"], "scenario")
        for kind in Position(game, game.state()).moves.values():
            yield from (f"move {name} {kind.verb} {key}".strip() for key in ("", *params(kind)))
        for key, setting in settings(find_single_roll(name).rulings).items():
            yield from (
                f"ruling {name} {key} {each}".strip() for each in ("", *(setting.ruling.choices or ()))
            )


def routes():
    with affray.Campaigns() as campaigns:
        described = application(Hosting(campaigns, Network("127.0.0.1", 1, ""))).openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield f"route {method.upper()} {path}"
            yield from (f"route {method.upper()} {path} {p['name']}" for p in operation.get("parameters", ()))
    yield from properties(described["components"]["schemas"], "api")


def surface(*named):
    return {*library(named), *flags(), *json_fields(), *games(), *routes()}


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["AFFRAY_DATA"] = folder
        lines = pinned() | surface(*sys.argv[1:])
    if unknown := set(sys.argv[1:]) - {line.split()[0] for line in lines}:
        sys.exit(f"No public class has {', '.join(sorted(unknown))}. Name each as affray.kit.Class.member.")
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
