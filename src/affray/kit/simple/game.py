"""A game with one kind of sheet and one conflict at a time. All but its rules is derived."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

from affray.kit.display import Panel
from affray.kit.essence import one_sheet_key
from affray.kit.game import Game
from affray.kit.moves import Move, Step
from affray.kit.params import Die, Number, Param
from affray.kit.parts import declared, require_record
from affray.kit.plain_roll import added_up, single_roll
from affray.kit.simple import board
from affray.kit.simple.moves import usual_moves
from affray.kit.simple.throws import Action, Again, C, Throw, again, offered, on_offer
from affray.kit.state import Member, Outcome, Sheet

if TYPE_CHECKING:
    from affray.kit.files import ScenarioFile
    from affray.kit.solving import Analyst, Knob

_KNOB_STEPS = 6


class SimpleGame(Game[C]):
    """Name it, and list its `moves` and any `exchanges` that they lead to. A verb of its own replaces ours."""

    single_roll = single_roll(added_up)

    foes: bool = True
    """Whether there are opponents with sheets."""

    party_play: Callable[..., Any] | None = None
    foe_play: Callable[..., Any] | None = None
    """Each side's ordinary play: a plain function of the table and whose turn it is, which yields actions.

    The first that the rules and the tactics allow is taken or, failing that, the game's first. Its docstring is shown.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not hasattr(cls, "state"):
            return
        require_record(cls.sheet())
        own = [move for move in cls.moves if move.__module__ != usual_moves.__module__]
        verbs = {move.verb for move in own}
        usual = usual_moves(cls.state, cls.sheet(), foes=cls.foes)
        cls.moves = (*own, *(move for move in usual if move.verb not in verbs))
        follow = (exchange for exchange in cls.exchanges if not issubclass(exchange, (Action, Again)))
        written = (*(move for move in own if issubclass(move, Action)), *follow)
        cls.exchanges = (*written, *(again(kind) for kind in written if issubclass(kind, Throw)))

    @classmethod
    def sheet(cls) -> type[Sheet]:
        kind: type[Sheet] = get_args(get_type_hints(cls.state)["characters"])[1]
        return kind

    @cached_property
    def scenario(self) -> "type[ScenarioFile]":  # type: ignore[override]
        from affray.kit.simple.file import scenario_file

        return scenario_file(self.state, self.sheet(), has_foes=self.foes)

    def enter(self, state: C, file: Any) -> Step[C]:
        from affray.kit.sheet_files import admit

        seated, names = admit(state, file.party, file.foes, conflict=file.conflict)
        if not file.conflict:
            return seated
        terms = {name: value for name, value in file.parts().items() if name in declared(self.state)}
        others = {name: each for name, each in seated.state.characters.items() if name not in names.values()}
        absent = tuple(name for name, each in others.items() if file.coming or not each.party)
        begun = seated.state.begun(**terms, absent=absent)
        return Step(begun.state, (*seated.events, *begun.events))

    def settle(self, state: C) -> Step[C]:
        ending = state.under_way and (state.ending() or (None if state.side(party=True) else "draw"))
        return state.ended(ending) if ending else Step(state)

    def cast(self, state: C) -> Sequence[Member]:
        return [
            Member(name, each.party, each.hidden, state.under_way and name not in state.absent)
            for name, each in state.characters.items()
        ]

    def outcome(self, state: C) -> Outcome | None:
        return state.result

    def candidates(self, state: C) -> Sequence[Move[C]]:
        kinds = (kind for kind in self.exchanges if issubclass(kind, Action)) if state.under_way else ()
        return [action for kind in kinds if on_offer(kind, state) for action in kind.every(state)]

    def ordinary_move(self, state: C) -> Move[C] | None:
        return self.wished_move(state) or super().ordinary_move(state)

    def wished_move(self, state: C) -> Move[C] | None:
        """The first action of the acting side's own play that is among the candidates."""
        if not (play := self.play_of(state)):
            return None
        from affray.kit.simple.ordinary import wishes

        return next(
            (each for each in wishes(play, state) if type(each) in self.moves and offered(each, state)), None
        )

    def play_of(self, state: C) -> Callable[..., Any] | None:
        party, foes = type(self).party_play, type(self).foe_play
        if not ((party or foes) and state.under_way and state.acting()):
            return None
        return party if self.party_moves(state) else foes

    def plays_by_rule(self) -> bool:
        return bool(self.party_play) or type(self).ordinary_move is not SimpleGame.ordinary_move

    def fast_solver(self) -> "Analyst[Any]":
        from affray.kit.simple.ordinary import Bookkeeper

        return Bookkeeper(type(self).party_play, type(self).foe_play)

    def out(self, state: C) -> Sequence[str]:
        return state.out()

    def essence(self, state: C) -> Hashable:
        return self._key(state)

    @cached_property
    def _key(self) -> Callable[[C], Hashable]:
        return one_sheet_key(self.state, self.sheet())

    def party_moves(self, state: C) -> bool:
        return state.characters[state.acting()[0]].party

    def panels(self, state: C, gm: bool = True) -> Sequence[Panel]:
        return board.panels(state, gm)

    def board(self, state: C, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def knobs(self, file: Any) -> "Sequence[Knob]":
        from affray.kit.solving import Knob

        places = [
            ("", "", file),
            *((f"foes.{n}.", f" of {foe.name}", foe) for n, foe in enumerate(file.foes)),
        ]
        return [
            Knob(f"{path}{each.name}", f"{each.param.label}{whose}", values)
            for path, whose, table in places
            for each in table.derived
            if (values := tuple(_near(each.param, vars(table)[each.name])))
        ]


def _near(param: Param, now: Any) -> Iterator[int | str]:
    if isinstance(param, Die):
        yield from param.values(None, {})
    elif isinstance(param, Number):
        stride = max(1, abs(now) // (2 * _KNOB_STEPS))
        tried = range(now - _KNOB_STEPS * stride, now + _KNOB_STEPS * stride + 1, stride)
        yield from (value for value in tried if param.low <= value <= param.high)
