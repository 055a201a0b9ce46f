"""Reading the flags of `affray roll` and `affray odds`.

Each game declares its own, and Typer would load Pydantic, which takes longer than all the rest of a roll.
"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import NoReturn

from affray import words
from affray.errors import Malformed, Missing
from affray.games import TITLES, find_single_roll, game_name
from affray.games.roll_line import example_line, flag_of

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


def _games_help() -> str:
    blocks = []
    for game, title in TITLES.items():
        single = find_single_roll(game)
        lines = [f"  {flag_of(key):<16} {param.label}" for key, param in single.options.items()]
        lines += [
            f"  {flag_of(key):<16} {param.label} (roll only)" for key, param in single.roll_options.items()
        ]
        blocks.append("\n".join([f"{title}, as in: {example_line(game, single)}", *lines]))
    return "\n\n".join(blocks)
