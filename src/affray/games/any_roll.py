"""One roll of any game, a plug-in's included, by the game's name."""

from collections.abc import Mapping
from typing import Any

from affray.games import find_single_roll


def roll(
    game: str,
    pool: object,
    *,
    seed: int | None = None,
    faces: object = None,
    rulings: Mapping[str, object] | None = None,
    **options: object,
) -> Any:
    """What `affray roll GAME POOL` throws, with the command's options as keywords."""
    single = find_single_roll(game)
    return single.roll(pool, seed=seed, faces=faces, rulings=rulings, **single.read(options, rolling=True))


def odds(game: str, pool: object, *, rulings: Mapping[str, object] | None = None, **options: object) -> Any:
    """What `affray odds GAME POOL` works out, with the command's options as keywords."""
    single = find_single_roll(game)
    return single.odds(pool, rulings=rulings, **single.read(options, rolling=False))
