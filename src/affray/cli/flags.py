"""Reading the flags of `affray roll` and `affray odds`.

Each game declares its own, and Typer would load Pydantic, which takes longer than all the rest of a roll.
"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from affray import words
from affray.errors import Malformed, Missing
from affray.games import TITLES, find_one_off, game_name
from affray.kit.one_off import OneOff
from affray.kit.params import Flag, Param
from affray.kit.tokens import unquoted

HELP = {
    "json": "Print one JSON object and nothing else.",
    "rule": "Set a ruling. Repeat it for more.",
    "seed": "Make the dice repeatable.",
}


class Flags(ArgumentParser):
    """The flags that are the same in every game."""

    def __init__(self, command: str, description: str | None) -> None:
        super().__init__(
            f"affray {command}",
            "%(prog)s GAME POOL [OPTIONS]",
            description,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--rule", action="append", metavar="KEY=VALUE", help=HELP["rule"])
        self.add_argument("--json", action="store_true", help=HELP["json"])

    def read(self, typed: Sequence[str]) -> tuple[str, list[str], Namespace]:
        """The game, the words that are the game's to read, and these flags."""
        shared, rest = self.parse_known_args(typed)
        rest = [word for word in rest if word != "--"]
        if not rest:
            raise Missing(f"The game is missing. {words.choices(TITLES)}")
        return game_name(rest[0]), rest[1:], shared

    def format_help(self) -> str:
        # Listing every game's options imports every game, so it waits until somebody asks.
        self.epilog = _games_help()
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise Malformed(f"{message.removeprefix('argument ')}. See {self.prog} --help.")


def read_rules(rules: list[str] | None) -> dict[str, str]:
    changes = {}
    for rule in rules or ():
        key, equals, value = rule.replace("\uff1d", "=", 1).partition("=")
        if not equals:
            raise Malformed(f"--rule {words.quoted(rule)} has no value. Write it as --rule KEY=VALUE.")
        changes[key.strip()] = value.strip()
    return changes


def split(
    game: str, command: str, typed: list[str], known: Mapping[str, Param]
) -> tuple[str, dict[str, Any]]:
    """The pool, and the options. Once there is a pool, an option takes all the words up to the next one."""
    pool: list[str] = []
    given: dict[str, list[str]] = {}
    taker, flags = pool, [_flag(key) for key in known]
    for word in typed:
        if f"-{word}" in flags:
            word = f"-{word}"  # As a label, "-vs" would vanish and leave its dice in the pool.
        if word.startswith("--"):
            flag, equals, value = word.partition("=")
            key = list(known)[flags.index(words.match(flag, flags, f"option for {game}"))]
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
        raise Missing(f"The pool is missing. Try: affray {command} {_example(game, find_one_off(game))}")
    # A shell takes off straight quotes only.
    return unquoted(" ".join(pool)), {key: unquoted(" ".join(values)) for key, values in given.items()}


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
        blocks.append("\n".join([f"{title}, as in: {_example(game, one_off)}", *lines]))
    return "\n\n".join(blocks)
