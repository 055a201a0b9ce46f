"""What a game gives the referee."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import field, fields, make_dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, final

from affray.kit.display import Panel
from affray.kit.essence import frozen
from affray.kit.moves import Exchange, Move, Step
from affray.kit.prompts import Choice
from affray.kit.references import actor_of
from affray.kit.rulings import Rules, Value
from affray.kit.single_rolls import SingleRoll
from affray.kit.state import Member, Outcome, S
from affray.kit.tactics import Tactic

if TYPE_CHECKING:
    from affray.kit.files import ScenarioFile
    from affray.kit.solving import Analyst, Knob

_LABELS = frozenset(
    {"name", "title", "example", "single_roll", "page", "state", "rulings", "showcase", "fresh_rulings"}
)


class Game(Generic[S]):
    """Pure functions over an immutable `state`. A house rule is a subclass that states only what differs."""

    name: str
    title: str
    state: type[S]
    rulings: type[Rules] = Rules
    moves: tuple[type[Move[S]], ...] = ()
    exchanges: tuple[type[Exchange[S]], ...] = ()
    tactics: tuple[Tactic, ...] = ()
    scenario: "type[ScenarioFile]"

    example: str = ""
    """A plug-in's scenario, as TOML without the key `game`. A house rule has its game's unless it gives one."""

    showcase: tuple[str, ...] = ()
    """The examples that the home page offers, by their files' stems, if not all of them."""

    fresh_rulings: Mapping[str, Value] = MappingProxyType({})
    """What a table that is started on the page begins with, where a default is kept only for older files."""

    single_roll: SingleRoll | None = None
    """What `affray roll` and `affray odds` throw for a plug-in. A house rule has its game's."""

    page: Path | None = None
    """The folder with the script and styles that draw `board`, if the plain board is not enough."""

    highlights: Mapping[str, str] = MappingProxyType({"out": "Who went out"})
    """The kinds of event that a recap's summary lists after the results, each with its heading."""

    follows: tuple[Callable[..., object], ...] = ()
    """The methods of `rulings` that the fast solver calls. It restates the rest, so it cannot follow a change."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name.replace("_", " ").title()
        if "state" in vars(cls) and "rulings" not in vars(cls):
            cls.rulings = type(cls.state().rulings)
        if "rulings" in vars(cls) and type(cls.state().rulings) is not cls.rulings:
            ruled = [("rulings", cls.rulings, field(default_factory=cls.rulings))]
            cls.state = make_dataclass(
                cls.state.__name__, ruled, bases=(cls.state,), frozen=True, kw_only=True
            )

    def enter(self, state: S, file: Any) -> Step[S]:
        """Bring a scenario's characters to the table and start its conflict. Its rulings are already set."""
        raise NotImplementedError

    def settle(self, state: S) -> Step[S]:
        """Draw what follows from the numbers alone, such as a conflict's end, after any exchange or overrule."""
        return Step(state)

    def cast(self, state: S) -> Sequence[Member]:
        return [Member(name, sheet.party, sheet.hidden) for name, sheet in state.characters.items()]

    def outcome(self, state: S) -> Outcome | None:
        """How the latest conflict ended for the party; None while it runs, or before the first."""
        raise NotImplementedError

    def candidates(self, state: S) -> Sequence[Move[S]]:
        """The moves that carry the conflict on under the state's tactics.

        They are all one side's, with every field filled, and there are none when there is no conflict.
        """
        raise NotImplementedError

    def ordinary_move(self, state: S) -> Move[S] | None:
        """The candidate that a sensible side makes without thinking ahead: the policy "simple"."""
        return next(iter(self.candidates(state)), None)

    def plays_by_rule(self) -> bool:
        """Whether the party's ordinary play is more than the first candidate."""
        return type(self).ordinary_move is not Game.ordinary_move

    def ordinary_picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        """How such a side answers a tactical choice."""
        return choice.default

    def respite(self, state: S) -> Move[S] | None:
        """The next move, if any, by which a party recovers for nothing between two conflicts."""
        return None

    def party_moves(self, state: S) -> bool:
        """Whether the party chooses among the candidates, and not its foes."""
        actor = state.characters.get(actor_of(self.candidates(state)[0]))
        return actor is None or actor.party

    def essence(self, state: S) -> Hashable:
        """Equal only for states that play out alike under the same rulings and tactics.

        Blank any counter before calling this one, or play never comes round to a state that was seen before.
        """
        return frozen(state)

    def out(self, state: S) -> Collection[str]:
        """The characters who are out of the fight, for each one's chance of that."""
        return ()

    def beaten(self, state: S) -> Collection[str]:
        """The foes who are past meeting again. An encounter that names any other means that very foe."""
        return self.out(state)

    def panels(self, state: S, gm: bool = True) -> Sequence[Panel]:
        """The state in rows, for the terminal and for chat. The players' tell no more than their `board`."""
        raise NotImplementedError

    def board(self, state: S, gm: bool) -> dict[str, Any]:
        """The state as JSON for the game's page: the GM's, or else the players', which holds no secret."""
        raise NotImplementedError

    def knobs(self, file: Any) -> "Sequence[Knob]":
        """What `affray balance` may change in a scenario file. A house rule leaves these as they are."""
        solver = self.fast_solver()
        return solver.knobs(file) if solver else ()

    def fast_solver(self) -> "Analyst[S] | None":
        """The game's own solver. Import it here, so that NumPy loads only when somebody asks."""
        return None

    @final
    def analyst(self) -> "Analyst[S] | None":
        """The fast solver, unless there is none or a house rule has changed what it restates."""
        return None if self._unfollowed else self.fast_solver()

    @cached_property
    def _unfollowed(self) -> set[str]:
        games = [each for each in type(self).__mro__ if issubclass(each, Game)]
        solved = next(each for each in games if "fast_solver" in vars(each))
        rulings = {each.name for each in fields(solved.rulings)}
        rules = _replaced(self.rulings, solved.rulings) - rulings - {rule.__name__ for rule in self.follows}
        return rules | (_replaced(type(self), solved) - _LABELS)


def _replaced(changed: type, base: type) -> set[str]:
    own = (each for each in changed.__mro__ if each not in base.__mro__)
    return {name for each in own for name in vars(each) if not name.startswith("__") and hasattr(base, name)}
