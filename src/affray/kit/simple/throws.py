"""A roll written as its dice and what follows from each reading. Its prompt, odds and story are derived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, make_dataclass
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from affray import words
from affray.caching import per_class
from affray.dice.faces import Faces
from affray.dice.formulas import require_throwable
from affray.errors import AffrayError, Illegal
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.groups import Group, Thrown
from affray.kit.move_fields import help_line, params
from affray.kit.moves import Exchange, Move, OpenTo, Step
from affray.kit.params import Flag, Given, Number, One
from affray.kit.prompts import Answer, Choice, Hand, Option, Roll
from affray.kit.readings import R, Reading
from affray.kit.references import Actor
from affray.kit.roll_words import bars_of, flat_throw, group_throws, verdict
from affray.kit.simple.conflict import Conflict, shown

C = TypeVar("C", bound=Conflict)


def _no_dice(faces: Faces) -> None:
    return None


NO_DICE: Reading[None] = Reading((), _no_dice)
"""The dice of an action that just happens."""


@dataclass(frozen=True, kw_only=True)
class Throw(Exchange[C], Generic[C, R]):
    """A roll by `who`. It is saved under its class's name, unless it sets a `kind`."""

    who: Actor

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.kind = vars(cls).get("kind", cls.__name__.lower())

    def dice(self, state: C) -> Reading[R]:
        raise NotImplementedError(f"{type(self).__name__} needs a method dice(), which gives a Reading.")

    def resolve(self, state: C, reading: R) -> C | Step[C]:
        """The table after the roll or, if more follows, a Step whose `then` is the next roll or choice."""
        raise NotImplementedError(
            f"{type(self).__name__} needs a method resolve(), which gives the next table."
        )

    def ask(self, state: C) -> Roll:
        if not state.under_way:
            raise Illegal("The conflict is over.")
        reading, what = _dice(self, state), _called(self)
        hands = _hands(reading, _unthrown(reading), self.who)
        whole = Hand(what, self.who, reading.dice, reading=None if reading.groups else reading)
        return Roll(f"{self.who} rolls: {what}.", self.who, hands or (whole,))

    def step(self, state: C, answer: Answer) -> Step[C]:
        reading = self.dice(state)
        if reading.groups:
            return _thrown(self, state, _unthrown(reading), answer)
        read = reading.of(answer.faces[0])
        rolled = flat_throw(reading.dice, answer.faces[0], self.who)
        return _told(state, resolved(self, state, read), rolled, verdict(read, _called(self)))

    def holds(self) -> tuple[str, ...]:
        return ("the turn",)

    def midway(self, state: C) -> bool:
        return not isinstance(self, Move)

    def odds(self, state: C) -> Bars:
        return bars_of(self.dice(state), _called(self))

    def involves(self, state: C) -> tuple[str, ...]:
        named = (*vars(self).values(), *(group.who for group in self.dice(state).groups))
        return tuple(each for each in named if isinstance(each, str) and each in state.characters)


@dataclass(frozen=True, kw_only=True)
class Again(Exchange[C]):
    """A Throw some of whose dice explode or are rerolled, and wait to be thrown again."""

    throw: Throw[C, Any]
    dice: tuple[tuple[int, ...], ...]
    thrown: tuple[Thrown, ...]

    def ask(self, state: C) -> Roll:
        self.throw.ask(state)
        reading, who = self.throw.dice(state), self.throw.who
        same = tuple(group.dice for group in reading.groups) == self.dice
        if not (same and (hands := _hands(reading, self.thrown, who))):
            raise Illegal("Its dice have changed since they were first thrown.")
        turn = 1 + max(len(faces) for group in self.thrown for faces in group)
        return Roll(f"{who} rolls again: {_called(self.throw)}, throw {turn}.", who, hands)

    def step(self, state: C, answer: Answer) -> Step[C]:
        return _thrown(self.throw, state, self.thrown, answer)

    def holds(self) -> tuple[str, ...]:
        return self.throw.holds()

    def midway(self, state: C) -> bool:
        return True

    def odds(self, state: C) -> Bars:
        return bars_of(self.throw.dice(state), _called(self.throw), self.thrown)

    def involves(self, state: C) -> tuple[str, ...]:
        return self.throw.involves(state)


@per_class
def again(kind: type[Throw[Any, Any]]) -> type[Again[Any]]:
    """Each kind of Throw has its own, so that a saved one is read back as that kind."""
    named = {"kind": f"{kind.kind} again"}
    fields = [("throw", kind)]
    return make_dataclass("Again", fields, bases=(Again,), namespace=named, frozen=True, kw_only=True)


def _called(throw: Throw[Any, Any]) -> str:
    return throw.title if isinstance(throw, Move) else words.of_key(type(throw).__name__)


def resolved(throw: Throw[C, R], state: C, reading: R) -> Step[C]:
    return _as_step(throw, throw.resolve(state, reading))


def _dice(throw: Throw[C, R], state: C) -> Reading[R]:
    reading = throw.dice(state)
    if not isinstance(reading, Reading):
        name = type(throw).__name__
        raise Illegal(f"{name}.dice() gives {reading!r:.40}. It must return a kit.Reading, or kit.NO_DICE.")
    require_throwable(reading.dice)
    return reading


def _unthrown(reading: Reading[Any]) -> tuple[Thrown, ...]:
    return tuple(group.unthrown() for group in reading.groups)


def _hands(reading: Reading[Any], thrown: tuple[Thrown, ...], who: str) -> tuple[Hand, ...]:
    """One for each group that has dice to throw."""
    return tuple(
        Hand(group.name, group.who or who, tuple(group.dice[at] for at in places))
        for group, so_far in zip(reading.groups, thrown, strict=True)
        if (places := group.waiting(so_far))
    )


def _thrown(throw: Throw[C, Any], state: C, before: tuple[Thrown, ...], answer: Answer) -> Step[C]:
    reading, hands = throw.dice(state), iter(answer.faces)
    groups = reading.groups
    after = tuple(
        group.after(so_far, next(hands)) if group.waiting(so_far) else so_far
        for group, so_far in zip(groups, before, strict=True)
    )
    rolled = tuple(group_throws(groups, before, after, throw.who))
    if any(map(Group.waiting, groups, after)):
        dice = tuple(group.dice for group in groups)
        return Step(state, rolled, again(type(throw))(throw=throw, dice=dice, thrown=after))
    read = reading.of_groups(after)
    return _told(state, resolved(throw, state, read), *rolled, verdict(read, _called(throw)))


def _as_step(exchange: object, after: C | Step[C]) -> Step[C]:
    if not isinstance(after, (Step, Conflict)):
        name = type(exchange).__name__
        raise Illegal(f"{name}.resolve() gives {after!r:.40}. It must return the next table, or a kit.Step.")
    return after if isinstance(after, Step) else Step(after)


@dataclass(frozen=True, kw_only=True)
class Decision(Exchange[C]):
    """A choice for `who` that follows a roll. A subclass's docstring is the question, and solvers try each option."""

    who: Actor

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.kind = vars(cls).get("kind", cls.__name__.lower())

    def options(self, state: C) -> Sequence[str]:
        """What they can pick, the usual one first."""
        raise NotImplementedError(f"{type(self).__name__} needs a method options(), which lists the picks.")

    def resolve(self, state: C, pick: str) -> C | Step[C]:
        raise NotImplementedError(
            f"{type(self).__name__} needs a method resolve(), which gives the next table."
        )

    def ask(self, state: C) -> Choice:
        options = self.options(state) if state.under_way else ()
        if not options:
            raise Illegal(f"{type(self).__name__} has nothing to pick from.")
        question = help_line(type(self))
        return Choice(question, self.who, tuple(map(Option, options)), (options[0],), tactical=True)

    def advance(self, state: C, answer: Answer) -> Step[C]:
        return _as_step(self, self.resolve(state, answer.pick))

    def step(self, state: C, answer: Answer) -> Step[C]:
        return _told(
            state, self.advance(state, answer), Event("choice", f"{self.who} chooses: {answer.pick}.")
        )

    def holds(self) -> tuple[str, ...]:
        return ("the turn",)

    def midway(self, state: C) -> bool:
        return True


def _told(before: C, after: Step[C], *first: Event) -> Step[C]:
    return Step(after.state, (*first, *after.events, *_changes(before, after.state)), after.then)


def _changes(before: Conflict, after: Conflict) -> Iterator[Event]:
    pairs = [(who, before.characters.get(who), sheet) for who, sheet in after.characters.items()]
    for who, old, new in (*pairs, ("", before, after)):
        if type(old) is type(new) and old is not new:
            for (_, label, was), (_, _, now) in zip(shown(old), shown(new), strict=True):
                if was != now:
                    said = f"{label} goes from {was or 'nothing'} to {now or 'nothing'}."
                    if who:
                        changes = tuple(each for each in after.changes_to(who, before) if each.what == label)
                        yield Event("change", f"{who}: {said}", about=(who,), changes=changes)
                    else:
                        yield Event("change", said)


def _acting(state: Conflict, given: Given) -> Sequence[str]:
    return state.acting() if state.under_way else ()


@dataclass(frozen=True, kw_only=True)
class Action(Throw[C, R], Move[C]):
    """A move in the conflict, and its roll. Solvers try every value of its One, Flag and Number fields."""

    has_dice = True
    open_to: ClassVar[OpenTo] = "actor"
    tactic: ClassVar[str] = ""
    """Solvers use it only under the tactic with this name."""

    who: Annotated[
        Actor,
        One(
            "Who",
            _acting,
            noun="character",
            required=True,
            fill=lambda state, _: next(iter(state.acting()), ""),
        ),
    ] = ""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.verb = vars(cls).get("verb", cls.__name__.lower())
        cls.title = vars(cls).get("title", words.of_key(cls.__name__))

    @classmethod
    def allow(cls, state: C) -> None:
        if not state.under_way:
            raise Illegal("No conflict is under way. Begin one with `start`.")

    @classmethod
    def every(cls, state: C) -> "list[Action[C, R]]":
        """Each way to make it now, that with its defaults first."""
        ways: list[dict[str, object]] = [{}]
        for key, (param, default) in params(cls).items():
            ways = [
                {**given, key: value} for given in ways for value in _values(param, default, state, given)
            ]
        return [cls(**given) for given in ways]  # type: ignore[arg-type]

    def begin(self, state: C) -> Step[C]:
        said = Event("action", f"{self}.")
        if (reading := _dice(self, state)).dice:
            return Step(state, (said,), self)
        return _told(state, resolved(self, state, reading.of_groups(_unthrown(reading))), said)

    def __str__(self) -> str:
        given = (
            (key, value) for key, value in vars(self).items() if key != "who" and value not in ("", False, ())
        )
        said = ", ".join(
            (key if value is True else f"{key} {value}").replace("_", " ") for key, value in given
        )
        return f"{self.who}: {self.title} ({said})" if said else f"{self.who}: {self.title}"


def on_offer(kind: type[Action[C, Any]], state: C) -> bool:
    """Whether solvers may use this kind of action now."""
    try:
        kind.allow(state)
    except AffrayError:
        return False
    return not kind.tactic or kind.tactic in state.tactics


def offered(action: Action[C, Any], state: C) -> bool:
    """Whether it is among `every`, without listing them."""
    held = vars(action)
    return on_offer(type(action), state) and all(
        held[key] in _values(param, default, state, held)
        for key, (param, default) in params(type(action)).items()
    )


def _values(param: object, default: object, state: Conflict, given: Given) -> Sequence[object]:
    if (
        not isinstance(param, (One, Flag, Number))
        or param.gm
        or (param.when and not param.when(state, given))
    ):
        return [default]
    if isinstance(param, One):
        return [*([] if param.required or default else [""]), *param.values(state, given)]
    values = (False, True) if isinstance(param, Flag) else range(param.low, param.high + 1)
    return sorted(values, key=lambda value: value != default)
