"""What one seat may see and whom it may move."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from affray import words
from affray.errors import AffrayError, Illegal
from affray.kit.events import Event
from affray.kit.prompts import Option
from affray.kit.state import Member

T = TypeVar("T")

_ALIAS, _UNSEEN = "Hidden opponent", "Someone unseen"
_ARTICLE = re.compile(rf"\b([Tt]he|[Aa]n?) {_UNSEEN}")
# Under these keys are the program's own words, which a character's name must not be mistaken for.
_NOT_PROSE = frozenset({"kind", "key", "mark", "tone", "verb", "outcome", "method", "rulings"})


def _someone(found: re.Match[str]) -> str:
    """A name takes an article, as in "the Gloam", and what stands for it does not."""
    return _UNSEEN.lower() if found[1].islower() else _UNSEEN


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
    former: Sequence[tuple[str, str]] = ()
    """Other names to mask, each with the hidden character whose it was, or with "" if that one has left."""

    def having_sent(self, sent: object) -> "Sight":
        """The same sight, of a table to which a player has just sent these values."""
        return replace(self, own_words=(*self.own_words, *strings(sent))) if self._masks else self

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Only those present are numbered, so the numbers do not tell how many wait off stage."""
        hidden = [] if self.gm else [member for member in self.cast if member.hidden]
        present = [member.name for member in hidden if member.present]
        numbered = {
            name: f"{_ALIAS} {n}" if len(present) > 1 else _ALIAS for n, name in enumerate(present, 1)
        }
        return {member.name: _UNSEEN for member in hidden} | numbered

    def owns(self, who: str) -> bool:
        return self.gm or who in self.own

    def sees(self, names: Iterable[str]) -> bool:
        """Whether this seat may know the numbers of all these characters."""
        return not any(name in self.aliases for name in names)

    def is_also_a_word(self, name: str) -> bool:
        """Whether this is the name of someone off stage, and also something that a player wrote, such as a trait."""
        return name in self.aliases and name not in self._masks

    def option(self, option: Option) -> Option | None:
        """An option as this seat is shown it, if at all."""
        if self.gm:
            return option
        if option.value in self.aliases and not (option.die and self.is_also_a_word(option.value)):
            alias = self.aliases[option.value]
            return Option(alias) if alias.startswith(_ALIAS) else None
        return None if option.secret or option.owner in self.aliases else option

    def unmask(self, value: Any) -> Any:
        """The true name behind an alias that `option` offered."""
        if isinstance(value, tuple):
            return tuple(self.unmask(item) for item in value)
        return next((name for name, alias in self.aliases.items() if alias == value), value)

    def event(self, event: Event) -> Event | None:
        """An event without what this seat may not know, if anything is left. Its names are not masked yet."""
        if self.gm or not (self.aliases or event.secret):
            return event
        if event.secret or not self.sees(event.about):
            return None
        actor, target = (
            "" if self.aliases.get(who) == _UNSEEN else who for who in (event.actor, event.target)
        )
        changes = tuple(each for each in event.changes if self.sees([each.who]))
        return replace(event, actor=actor, target=target, changes=changes)

    def refusal(self, error: AffrayError) -> AffrayError:
        """An error as this seat may read it. Where it quotes their own words, those stay as they are."""
        if isinstance(error, Busy) and not self.gm:
            return Illegal("Another roll or choice must be finished first. Try again in a moment.")
        if self._masks:
            error.args = tuple(
                self._names.sub(self._unless_quoted, arg) if isinstance(arg, str) else self.mask(arg)
                for arg in error.args
            )
        return error

    @property
    def secret_names(self) -> list[str]:
        return [] if self.gm else list(dict.fromkeys((*self.aliases, *(name for name, _ in self.former))))

    def searched(self, text: str, stand_ins: Mapping[str, str]) -> str:
        """What somebody wrote, with these in place of the names that `mask` would replace."""
        if not self._masks or text in self.own_words:
            return text
        return self._names.sub(
            lambda found: stand_ins[found[0]] if found[0] in self._masks else found[0], text
        )

    def mask(self, value: T) -> T:
        """Text or JSON with each hidden name replaced. Keys are left alone, so no key may be a name."""
        return cast(T, self._through(value)) if self._masks else value

    def _through(self, value: Any) -> Any:
        if isinstance(value, str):
            masked = self._names.sub(self._masked, value)
            return masked if masked == value else _ARTICLE.sub(_someone, masked)
        if isinstance(value, dict):
            return {key: item if key in _NOT_PROSE else self._through(item) for key, item in value.items()}
        # A tuple stays one, or an unchanged draft would compare unequal and be sent again when a secret changes.
        return type(value)(map(self._through, value)) if isinstance(value, (list, tuple)) else value

    def _masked(self, found: re.Match[str]) -> str:
        return self._masks.get(found[0], found[0])

    def _unless_quoted(self, found: re.Match[str]) -> str:
        before = found.string[: found.start()]
        quoted = (before[place + 1 :] + found[0] for place, mark in enumerate(before) if mark == "'")
        sent = " ".join(words.plain(" | ".join(self.own_words)).split())
        return found[0] if any(" ".join(each.split()) in sent for each in quoted) else self._masked(found)

    @cached_property
    def _masks(self) -> dict[str, str]:
        """One who is present has to go by an alias, even if a player has said the very name."""
        former = {} if self.gm else {name: self.aliases.get(who, _UNSEEN) for name, who in self.former}
        return {
            name: alias
            for name, alias in (former | self.aliases).items()
            if name not in self.own_words or (name in self.aliases and alias != _UNSEEN)
        }

    @cached_property
    def _names(self) -> re.Pattern[str]:
        # Every name, so that a hidden "Wolf" leaves a known "Wolf pack" alone.
        # Words with no whole hidden name in them need no keeping, and could swallow the start of one.
        secret = any_of(self._masks)
        guesses = (each for each in self.own_words if secret.search(each))
        return any_of({*(member.name for member in self.cast), *self._masks, *self._masks.values(), *guesses})


def any_of(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of these names that stands as a whole word."""
    listed = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-z0-9])(?:{listed})(?![A-Za-z0-9])")


def strings(value: object) -> Iterator[str]:
    """All the text in some JSON, keys included."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, Mapping):
            waiting += [*item, *item.values()]
        elif isinstance(item, (list, tuple)):
            waiting += item


GM_SIGHT = Sight()
