"""One roll or one question of odds, with no table and no campaign.

`affray roll` starts in the time that these imports take, so they stay clear of Pydantic and NumPy.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any, Protocol

from affray import words
from affray.dice.pools import pool_notes
from affray.kit.display import Bars, OddsSheet
from affray.kit.events import Event
from affray.kit.params import Param, Pool
from affray.kit.rulings import amend


class Rolled(Protocol):
    @property
    def events(self) -> tuple[Event, ...]: ...

    def to_json(self) -> dict[str, Any]: ...


class Odds(Protocol):
    def charts(self) -> tuple[Bars, ...]:
        """What to draw, the answer that people came for first. Its title echoes the pool as understood."""

    def to_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class SingleRoll:
    """A game's `roll` and `odds`, and what the terminal and the page need to know to offer them.

    Both take the pool, the `options` as keywords, and `rulings`. `roll` also takes `seed`, `faces` and the
    `roll_options`. `example` holds a pool and options that a newcomer can start from.
    """

    rulings: type[Any]
    pool: Param
    options: Mapping[str, Param]
    roll: Callable[..., Rolled]
    odds: Callable[..., Odds]
    sheet: Callable[[Any], OddsSheet]
    example: Mapping[str, Any]
    roll_options: Mapping[str, Param] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Of the options that the signature of `odds` does not name."""

    def under(self, rules: type[Any]) -> "SingleRoll":
        """The same roll under a house rule, or with a plug-in's own rulings."""

        def ruled(ask: Callable[..., Any]) -> Callable[..., Any]:
            return wraps(ask)(
                lambda pool, rulings=None, **given: ask(
                    pool, rulings=amend(rules(), rulings, Path()), **given
                )
            )

        return replace(self, rulings=rules, roll=ruled(self.roll), odds=ruled(self.odds))

    def shown(self) -> dict[str, Any]:
        """What a form starts from: the example, and what each option that it leaves out comes to."""
        asked = inspect.signature(self.odds).parameters
        usual = {key: param.show(asked[key].default) for key, param in self.options.items() if key in asked}
        return {**usual, **self.defaults, **self.example}

    def notes(self, pool: object, raw: Mapping[str, object]) -> list[str]:
        """On whatever in the typed dice of either side was read in a way that might surprise."""
        sides = (pool, raw.get("vs") or "") if isinstance(self.pool, Pool) else ()
        return [note for side in sides for note in pool_notes(side)]

    def read(self, raw: Mapping[str, object], *, rolling: bool) -> dict[str, Any]:
        """Checked keywords from options as they were typed."""
        known = {**self.options, **(self.roll_options if rolling else {})}
        keys = {words.match(key, known, "option"): value for key, value in raw.items()}
        return {key: known[key].read(value, known[key].offered(None, {})) for key, value in keys.items()}
