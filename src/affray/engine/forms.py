"""From what a seat typed or tapped to a checked move, and from a move to the form that asks for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from affray import words
from affray.dice.pools import pool_notes
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import AffrayError, Forbidden, Illegal, Missing, Unknown
from affray.formats import replies
from affray.kit.cast_moves import Basis
from affray.kit.move_fields import EMPTY, Params, params
from affray.kit.moves import Move
from affray.kit.params import Given, One, OneAllowed, Param, Pick, Pool
from affray.kit.prompts import Option
from affray.kit.references import actor_field
from affray.kit.renaming import called_otherwise
from affray.kit.state import S

_SHOWN = ("low", "high", "write_in", "repeat", "helpers", "dice", "names")


@dataclass(frozen=True)
class Granted:
    """A value that the GM has put into a player's move. It is checked as the GM's, and no JSON can make one."""

    value: Any


@dataclass(frozen=True)
class Amended:
    """As `Granted`, for picks that the GM has added to those that the rules give, or taken from them."""

    added: tuple[str, ...]
    removed: tuple[str, ...]

    def over(self, ruled: "Field") -> Granted:
        """A pick that is not on offer for this roll is left for another."""
        offered = {option.value for option in ruled.options}
        picks = [pick for pick in ruled.value if pick not in self.removed]
        return Granted([*picks, *(pick for pick in self.added if pick in offered and pick not in picks)])


@dataclass(frozen=True)
class Field:
    """One field of a move as it stands for one seat. `problem` is why its value, or the lack of one, fails."""

    key: str
    param: Param
    value: Any
    options: tuple[Option, ...] = ()
    applies: bool = True
    problem: AffrayError | None = None
    notes: tuple[str, ...] = ()
    """On whatever in the typed value was read in a way that might surprise."""
    barred: tuple[Option, ...] = ()

    def to_json(self) -> replies.Field:
        param = self.param
        told: replies.Field = {
            "key": self.key,
            "kind": cast(replies.Kind, param.kind),
            "label": param.label,
            "value": self.value,
            "required": param.required,
            "more": param.more,
            "gm": param.gm,
            "options": [option_to_json(option) for option in self.options],
        }
        if self.notes:
            told["notes"] = list(self.notes)
        return cast(
            replies.Field, {**told, **{name: getattr(param, name) for name in _SHOWN if hasattr(param, name)}}
        )


def option_to_json(option: Option) -> replies.Option:
    return cast(replies.Option, {key: value for key, value in vars(option).items() if value})


def form(kind: type[Move[S]], state: S, raw: Mapping[str, Any], sight: Sight = GM_SIGHT) -> Iterator[Field]:
    """Every field in turn. One with a problem takes its default, so that the later ones can still be shown."""
    return fields_of(params(kind), state, raw, sight, actor=own_actor(kind))


def own_actor(kind: type[Move[S]]) -> str:
    """The field in which a player can name only their own character, if the move has one."""
    return actor_field(kind) if kind.open_to == "actor" else ""


def fields_of(
    asked: Params, state: object, raw: Mapping[str, Any], sight: Sight, *, actor: str = ""
) -> Iterator[Field]:
    """`form` for any fields. The field that is the `actor` takes only the seat's own characters."""
    given: dict[str, Any] = {}
    for key, (param, default) in asked.items():
        value = raw.get(key)
        if isinstance(value, Amended):
            value = value.over(_field(key, param, default, None, state, given, GM_SIGHT, False))
        if isinstance(value, Granted):
            field = _field(key, param, default, value.value, state, given, GM_SIGHT, False)
            field = replace(field, options=tuple(filter(None, map(sight.option, field.options))))
        else:
            field = _field(key, param, default, value, state, given, sight, key == actor)
        given[key] = field.value
        yield field


def require_open(kind: type[Move[S]], state: S, sight: Sight) -> None:
    """Whose move it is comes first, since why the GM cannot make one now may be a secret."""
    if kind.open_to == "gm" and not sight.gm:
        raise Forbidden(f"Only the GM can {kind.verb}. Ask them.")
    kind.allow(state)


def bind(kind: type[Move[S]], state: S, raw: Mapping[str, Any], sight: Sight = GM_SIGHT) -> Move[S]:
    """The move that `raw` asks for, with every field checked and filled."""
    require_open(kind, state, sight)
    raw = {words.match(key, params(kind), f"key for {kind.verb}"): value for key, value in raw.items()}
    values = {}
    for field in form(kind, state, raw, sight):
        if field.problem:
            raise field.problem
        values[field.key] = field.value
    return kind(**values)


def _field(
    key: str,
    param: Param,
    default: Any,
    raw: Any,
    state: Any,
    given: dict[str, Any],
    sight: Sight,
    actor: bool,
) -> Field:
    try:
        relevant = param.when is None or param.when(state, given)
        offered = param.offered(state, given) if relevant else ()
        barred = param.barred(state, given) if relevant and isinstance(param, OneAllowed) else ()
    except AffrayError as error:
        # Options that hang on an earlier field cannot be listed until that one is right.
        return Field(key, param, default, applies=False, problem=error)
    seen, barred = _seen(param, offered, state, given, sight), tuple(filter(None, map(sight.option, barred)))
    options = tuple(option for option in seen if sight.owns(option.value)) if actor else seen
    nothing_to_pick = isinstance(param, Pick) and not options and not param.write_in
    settable = relevant and (sight.gm or not param.gm)
    applies = settable and not nothing_to_pick
    try:
        if raw is not None and (settable or not (raw in EMPTY or raw == default)):
            if not settable:
                raise _not_settable(key, param, relevant)
            raw = _as_offered(raw, seen, sight) if isinstance(param, Pick) else raw
            value = sight.unmask(param.read(raw, seen)) if isinstance(param, Pick) else param.read(raw)
            if isinstance(param, Basis):
                # A form says what only the touched parts were. The rest are as they stand.
                value = _filled(param, default, state, given, options) | value
        else:
            value = _filled(param, default, state, given, options) if relevant else default
            if actor and not sight.owns(value):
                value = options[0].value if options else default
            elif isinstance(param, One):
                value = sight.unmask(value)
        if actor and value and not sight.owns(value):
            raise Forbidden(f"{value} is not your character. Their player or the GM acts for them.")
        if relevant and param.required and value in EMPTY:
            raise _missing(key, param, options)
    except AffrayError as error:
        why = {option.value: option.hint for option in barred}
        meant = why and isinstance(error, Unknown) and words.matches(str(raw), why, loose=True)
        problem = Illegal(why[meant[0]]) if meant else error
        return Field(key, param, default, options, applies, problem, barred=barred)
    notes = pool_notes(raw) if isinstance(param, Pool) and isinstance(raw, str) else ()
    return Field(key, param, value, options, applies, notes=notes, barred=barred)


def _as_offered(raw: Any, options: tuple[Option, ...], sight: Sight) -> Any:
    """A player is shown an option with any hidden name in it masked, and sends it back like that."""
    if sight.gm or not isinstance(raw, (str, list, tuple)):
        return raw
    if not isinstance(raw, str):
        return [_as_offered(item, options, sight) if isinstance(item, str) else item for item in raw]
    meant = [option.value for option in options if sight.mask(option.value) == raw]
    return meant[0] if len(meant) == 1 else raw


def _seen(
    param: Param, offered: Sequence[Option], state: Any, given: Given, sight: Sight
) -> tuple[Option, ...]:
    """A trait may share its name with someone off stage. It is what stays on offer if they are called otherwise."""
    shared = {option.value: f"{option.value} " for option in offered if sight.is_also_a_word(option.value)}
    traits = shared.keys() & param.values(called_otherwise(state, shared), given) if shared else ()
    return tuple(filter(None, (each if each.value in traits else sight.option(each) for each in offered)))


def _filled(
    param: Param, default: Any, state: Any, given: dict[str, Any], options: tuple[Option, ...]
) -> Any:
    filled = param.fill(state, given) if param.fill else None
    if filled not in EMPTY:
        return filled
    sole = isinstance(param, One) and param.required and len(options) == 1 and default in EMPTY
    return options[0].value if sole else default


def _not_settable(key: str, param: Param, relevant: bool) -> AffrayError:
    if relevant:
        return Forbidden(f"Only the GM can set {key} ({param.label}). Leave it out.")
    return Illegal(f"{key} ({param.label}) does not apply to this move now. Leave it out.")


def _missing(key: str, param: Param, options: tuple[Option, ...]) -> AffrayError:
    if isinstance(param, Pick) and not options and not param.write_in:
        return Illegal(f"{param.label}: there is none to choose from now.")
    listed = f" {words.choices(option.value for option in options)}" if options else ""
    return Missing(f"Missing {key}: {param.label}.{listed}", key)
