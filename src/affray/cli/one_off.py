"""`affray roll` and `affray odds`. Each game declares its own options, so they are read here by hand."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from affray import words
from affray.cli.options import GameName, Json, Rules, Seed, read_rules
from affray.core.one_off import OneOff
from affray.core.params import Flag, Name, Param
from affray.errors import Malformed, Missing
from affray.games import TITLES, find_one_off, game_name

Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="POOL [GAME'S OPTIONS]", help='Dice such as "d10 2d8", or a rating.'),
]
_FACES = {"faces": Name("Real dice, in the order of the pool")}


def roll(
    game: GameName, typed: Words = None, seed: Seed = None, rule: Rules = None, json: Json = False
) -> None:
    """Roll once and explain the result. --faces "5 3 1" reads real dice."""
    one_off = find_one_off(game)
    pool, raw = _split(game, "roll", typed or [], {**one_off.options, **one_off.roll_options, **_FACES})
    faces = raw.pop("faces", None)
    rolled = one_off.roll(
        pool, seed=seed, faces=faces, rulings=read_rules(rule), **one_off.read(raw, rolling=True)
    )
    if json:
        _print_json(rolled.to_json() | {"real": faces is not None})
        return
    from affray.cli.output import say, show_events

    if faces is not None:
        say("Real dice, as typed in.", "dim")
    show_events(rolled.events)


def odds(
    game: GameName,
    typed: Words = None,
    table: Annotated[bool, typer.Option("--table", help="The whole sheet of pools by difficulty.")] = False,
    out: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="With --table: save it as .csv, .json, .png or .svg."),
    ] = None,
    rule: Rules = None,
    json: Json = False,
) -> None:
    """The exact odds of one roll, or with --table the game's sheet of them."""
    one_off = find_one_off(game)
    if table and typed:
        raise Malformed(f"--table covers every pool, so leave out {words.quoted(' '.join(typed))}.")
    if out and not table:
        raise Malformed("--out saves a sheet, so add --table. For one pool, use --json.")
    if table:
        from affray.cli.odds_sheet import odds_sheet

        odds_sheet(game_name(game), read_rules(rule), out or [], json)
        return
    pool, raw = _split(game, "odds", typed or [], one_off.options)
    chances = one_off.odds(pool, rulings=read_rules(rule), **one_off.read(raw, rolling=False))
    if json:
        _print_json(chances.to_json() | {"method": "exact"})
        return
    from affray.cli.output import say, show_bars

    for place, bars in enumerate(chances.charts()):
        if place:
            say()
        show_bars(bars)


def _print_json(data: object) -> None:
    """Without `output`, whose import of Rich would take as long as the rest."""
    import json

    print(json.dumps(data))


def _split(
    game: str, command: str, typed: list[str], known: Mapping[str, Param]
) -> tuple[str, dict[str, Any]]:
    """The pool, and the options. Once there is a pool, an option takes all the words up to the next one."""
    pool: list[str] = []
    given: dict[str, list[str]] = {}
    taker, flags = pool, [_flag(key) for key in known]
    for word in typed:
        if word.startswith("--"):
            flag, equals, value = word.partition("=")
            key = list(known)[flags.index(words.match(flag, flags, f"option for {game_name(game)}"))]
            if key in given:
                raise Malformed(f"{flag} is given twice. Keep one.")
            switch = isinstance(known[key], Flag)
            given[key] = [value] if equals else ["true"] * switch
            taker = pool if equals or switch else given[key]
        else:
            taker.append(word)
            taker = taker if pool else pool
    for key, values in given.items():
        if not values:
            raise Missing(f"{_flag(key)} needs a value: {known[key].label}.", key)
    if not pool:
        raise Missing(
            f"The pool is missing. Try: affray {command} {_example(game_name(game), find_one_off(game))}"
        )
    return " ".join(pool), {key: " ".join(values) for key, values in given.items()}


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _example(game: str, one_off: OneOff) -> str:
    def shown(key: str, value: object) -> str:
        typed = f'"{value}"' if " " in str(value) else str(value)
        return typed if key == "pool" else _flag(key) if value is True else f"{_flag(key)} {typed}"

    return " ".join([game, *(shown(key, value) for key, value in one_off.example.items())])


def _games_help() -> str:
    blocks = []
    for game, title in TITLES.items():
        one_off = find_one_off(game)
        lines = [f"  {_flag(key):<16} {param.label}" for key, param in one_off.options.items()]
        lines += [
            f"  {_flag(key):<16} {param.label} (roll only)" for key, param in one_off.roll_options.items()
        ]
        blocks.append("\n".join(["\b", f"{title}, as in: {_example(game, one_off)}", *lines]))
    return "\n\n".join(blocks)


COMMAND_SETTINGS: dict[str, Any] = {
    "context_settings": {"ignore_unknown_options": True},
    # Listing every game's options imports every game, so it waits until somebody asks.
    "epilog": _games_help() if {"--help", "-h"} & set(sys.argv[2:]) else None,
}
