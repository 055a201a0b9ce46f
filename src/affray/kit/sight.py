"""What one seat may see and whom it may move."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray.errors import AffrayError, Illegal
from affray.kit.events import Event
from affray.kit.game import Member
from affray.kit.prompts import Option

_ALIAS = "Hidden opponent"
# Under these keys are the program's own words, which a character's name must not be mistaken for.
_NOT_PROSE = frozenset({"kind", "key", "mark", "tone", "verb", "outcome", "method", "rulings"})


class Busy(Illegal):
    """A move that must wait for an open exchange. Only the GM is told which, since it may be private."""


@dataclass(frozen=True)
class Sight:
    """The GM's by default. A player's knows the cast, so as to give the hidden ones another name."""

    gm: bool = True
    own: frozenset[str] = frozenset()
    cast: Sequence[Member] = ()
    own_words: Sequence[str] = ()
    """What a player wrote. Masking a name in it would tell them that they had guessed a secret."""

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Only those present are numbered, so the numbers do not tell how many wait off stage."""
        hidden = [] if self.gm else [member for member in self.cast if member.hidden]
        present = [member.name for member in hidden if member.present]
        numbered = {
            name: f"{_ALIAS} {n}" if len(present) > 1 else _ALIAS for n, name in enumerate(present, 1)
        }
        return {member.name: "Someone unseen" for member in hidden} | numbered

    def owns(self, who: str) -> bool:
        return self.gm or who in self.own

    def sees(self, names: Iterable[str]) -> bool:
        """Whether this seat may know the numbers of all these characters."""
        return not any(name in self.aliases for name in names)

    def option(self, option: Option) -> Option | None:
        """An option as this seat is shown it, if at all."""
        if self.gm:
            return option
        if option.value in self.aliases:
            alias = self.aliases[option.value]
            return Option(alias) if alias.startswith(_ALIAS) else None
        return None if option.secret or option.owner in self.aliases else option

    def unmask(self, value: Any) -> Any:
        """The true name behind an alias that `option` offered."""
        if isinstance(value, tuple):
            return tuple(self.unmask(item) for item in value)
        return next((name for name, alias in self.aliases.items() if alias == value), value)

    def events(self, events: Iterable[Event]) -> list[dict[str, Any]]:
        shown = (event for event in events if self.gm or (not event.secret and self.sees(event.about)))
        return [self.mask(event.to_json()) for event in shown]

    def refusal(self, error: AffrayError) -> AffrayError:
        """An error as this seat may read it."""
        if isinstance(error, Busy) and not self.gm:
            return Illegal("Another roll or choice must be finished first. Try again in a moment.")
        error.args = tuple(self.mask(error.args))
        return error

    def mask(self, value: Any) -> Any:
        """Text or JSON with each hidden name replaced. Keys are left alone, so no key may be a name."""
        if not self.aliases:
            return value
        if isinstance(value, str):
            return self._names.sub(lambda found: self.aliases.get(found[0], found[0]), value)
        if isinstance(value, dict):
            return {key: item if key in _NOT_PROSE else self.mask(item) for key, item in value.items()}
        return [self.mask(item) for item in value] if isinstance(value, (list, tuple)) else value

    @cached_property
    def _names(self) -> re.Pattern[str]:
        # Every name, longest first, so that a hidden "Wolf" leaves a known "Wolf pack" alone.
        # Words with no whole hidden name in them need no keeping, and could swallow the start of one.
        guesses = (each for each in self.own_words if any(name in each for name in self.aliases))
        known = {*(member.name for member in self.cast), *self.aliases.values(), *guesses}
        names = sorted(known, key=len, reverse=True)
        return re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, names))})(?![A-Za-z0-9])")


GM_SIGHT = Sight()
