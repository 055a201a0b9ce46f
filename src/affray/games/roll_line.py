"""The words of one roll: a pool, and then the game's own options."""

from collections.abc import Mapping
from typing import Any

from affray import words
from affray.errors import Malformed, Missing
from affray.formats.tokens import unquoted
from affray.games import find_single_roll
from affray.kit.params import Flag, Param
from affray.kit.single_rolls import SingleRoll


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
    taker, flags = pool, [flag_of(key) for key in known]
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
            raise Missing(f"{flag_of(key)} needs a value: {known[key].label}.", key)
    if not pool:
        raise Missing(
            f"The pool is missing. Try: affray {command} {example_line(game, find_single_roll(game))}"
        )
    # A shell takes off straight quotes only.
    return unquoted(" ".join(pool)), {key: unquoted(" ".join(values)) for key, values in given.items()}


def flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")


def example_line(game: str, single: SingleRoll) -> str:
    def shown(key: str, value: object) -> str:
        typed = f'"{value}"' if " " in str(value) else str(value)
        return typed if key == "pool" else flag_of(key) if value is True else f"{flag_of(key)} {typed}"

    return " ".join([game, *(shown(key, value) for key, value in single.example.items())])
