"""Step 4: the holder of the initiative describes an action, and picks its type and exertion."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from affray.errors import Illegal
from affray.games.dragons.dice_text import require_exertion, show_dice
from affray.games.dragons.moves import fields
from affray.games.dragons.moves.course import as_sentence, require_conflict
from affray.games.dragons.moves.throw import ExertionThrow, PickOpposer
from affray.games.dragons.moves.turn import Turn
from affray.games.dragons.rules.conflict import rivals, standing, with_conflict
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import EFFORTS
from affray.games.dragons.rules.technique import Action
from affray.games.dragons.state import ACTIONS, DragonsTable, Judgement
from affray.kit.events import Event
from affray.kit.moves import Move, OpenTo, Step
from affray.kit.params import Given, Name, One, Param, Some
from affray.kit.prompts import Option
from affray.kit.references import Actor, Target
from affray.kit.state import sheet_of


def _targets(table: DragonsTable, given: Given, names: list[str]) -> list[Option]:
    conflict = fields.conflict_in(table, given)
    return [Option(who, hint=f"{energy_of(table.characters[who], conflict.type)} Energy") for who in names]


def rivals_standing(table: DragonsTable, given: Given) -> list[Option]:
    return _targets(table, given, rivals(fields.acting_in(table, given), given["who"]))


def anyone_standing(table: DragonsTable, given: Given) -> list[Option]:
    return _targets(table, given, standing(fields.acting_in(table, given)))


def _first_rival(table: DragonsTable, given: Given) -> str:
    return next(iter(rivals(fields.acting_in(table, given), given["who"])), "")


def _sole_rival(table: DragonsTable, given: Given) -> str:
    others = rivals(fields.acting_in(table, given), given["who"])
    return others[0] if len(others) == 1 else ""


def _usual_themes(table: DragonsTable, given: Given) -> tuple[str, ...]:
    return sheet_of(table.characters, given["who"]).themes


def _has_target(table: DragonsTable, given: Given) -> bool:
    return given["target"] not in ("", given["who"])


def narrate(who: str, deed: str, description: str) -> Event:
    """The declaration. The story is the point of this game, so the log always accounts for it."""
    story = f"\u201c{description}\u201d" if description else "Described aloud."
    return Event("action", f"{who}: {as_sentence(deed)} {story}")


def _as_judged(param: Param, key: str) -> Param:
    """The GM's field starts from what they have already ruled, so that a form shows what the roll will use."""

    def ruled(table: DragonsTable, given: Given) -> object:
        judgement = fields.acting_in(table, given).judgement
        return vars(judgement)[key] if judgement else None

    return replace(param, gm=True, more=True, fill=ruled)


TARGET = One("Target", rivals_standing, required=True, fill=_first_rival)
_THEMES = Some("Themes, such as fire", fields.themes_in_play, write_in=True, more=True)
_DEFENCE = One(
    "The target's Skill Edge",
    lambda table, given: fields.skills_of(table, given["target"]),
    when=_has_target,
    gm=True,
    more=True,
)
_DEFENCE_SPHERE = fields.Term(
    "The target's Sphere",
    lambda table, given: fields.spheres_of(table, given["target"]),
    when=_has_target,
    gm=True,
    more=True,
)


@dataclass(frozen=True, kw_only=True)
class Act(Move[DragonsTable]):
    has_dice = True
    open_to: ClassVar[OpenTo] = "actor"

    who: Annotated[Actor, fields.HOLDER] = ""
    conflict: Annotated[str, fields.HELD_CONFLICT] = ""
    target: Annotated[Target, TARGET] = ""
    dice: Annotated[int | None, fields.DICE] = None
    description: Annotated[str, fields.DESCRIPTION] = ""
    sphere: Annotated[str, replace(fields.SPHERE, more=True)] = ""
    skill: Annotated[str, replace(fields.SKILL, more=True)] = ""
    themes: Annotated[tuple[str, ...], _THEMES] = ()
    defence: Annotated[str, _DEFENCE] = ""
    defence_sphere: Annotated[str, _DEFENCE_SPHERE] = ""
    quality: Annotated[int | None, _as_judged(fields.QUALITY, "quality")] = None
    need: Annotated[int | None, _as_judged(fields.NEED, "need")] = None
    difficulty: Annotated[int | None, _as_judged(fields.DIFFICULTY, "difficulty")] = None
    automatic: Annotated[bool, replace(fields.AUTOMATIC, gm=True, more=True)] = False

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        require_conflict(state)

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name, dice = fields.conflict_name(state, self.conflict), self.dice or 1
        require_exertion(dice, state.rulings)
        given = vars(self)
        ruled = {key: given.get(key) for key in vars(Judgement())}
        judged: dict[str, Any] = {
            key: each for key, each in ruled.items() if each is not None and each is not False
        }
        if judged:
            judgement = replace(state.conflicts[name].judgement or Judgement(), **judged)
            state = with_conflict(state, name, judgement=judgement)
        chosen = ("who", "target", "sphere", "skill", "themes", "defence", "defence_sphere")
        action = Action(type=self.verb, dice=dice, **{key: given[key] for key in chosen})
        throw = ExertionThrow(conflict=name, action=action, refusals=state.conflicts[name].refusals)
        effort = show_dice(dice) + (f" ({EFFORTS[dice]} exertion)" if dice in EFFORTS else "")
        said = narrate(self.who, f"{self._deed(state)}, {effort}", self.description)
        return Step(state, self._told(state, said), self._turn(state, throw))

    def _deed(self, table: DragonsTable) -> str:
        return self._aimed(ACTIONS[self.verb])

    def _aimed(self, deed: str, at: str = "on") -> str:
        return f"{deed} {at} {self.target}" if self.target else deed

    def _told(self, table: DragonsTable, said: Event) -> tuple[Event, ...]:
        return (said,)

    def _turn(self, table: DragonsTable, throw: ExertionThrow) -> Turn:
        return throw


@dataclass(frozen=True, kw_only=True)
class _Attack(Act):
    themes: Annotated[tuple[str, ...], replace(_THEMES, fill=_usual_themes)] = ()

    def __str__(self) -> str:
        return f"{self.who}: {self.title} on {self.target}, {show_dice(self.dice or 1)}"


@dataclass(frozen=True, kw_only=True)
class Assault(_Attack):
    """Press an enemy: their Energy drops by the size of the success."""

    verb = "assault"
    title = "Assault"


@dataclass(frozen=True, kw_only=True)
class Finisher(_Attack):
    """Defeat an enemy, if the size of the success is at least their Energy."""

    verb = "finisher"
    title = "Finisher"


@dataclass(frozen=True, kw_only=True)
class Escape(Act):
    """Leave the conflict for good, without the Defeat Condition. The GM picks who opposes it."""

    verb = "escape"
    title = "Escape"

    target: Annotated[Target, One("Opposed by", rivals_standing, fill=_sole_rival, gm=True)] = ""

    def _deed(self, table: DragonsTable) -> str:
        return self._aimed("Escape", "from")

    def _turn(self, table: DragonsTable, throw: ExertionThrow) -> Turn:
        judgement = table.conflicts[throw.conflict].judgement or Judgement()
        return throw if self.target or judgement.difficulty is not None else PickOpposer(**throw.turn)


@dataclass(frozen=True, kw_only=True)
class Invent(Act):
    """Roll an action of a type that the GM invents. After a success the GM decides what it does."""

    verb = "invent"
    title = "Invent an action"
    open_to = "gm"

    target: Annotated[Target, One("Target", anyone_standing)] = ""
    # With no themes on offer, a typed name that is also a theme still goes to `name`.
    themes: Annotated[tuple[str, ...], replace(_THEMES, options=())] = ()
    name: Annotated[str, Name("What this type of action is called", required=True)] = ""

    def _deed(self, table: DragonsTable) -> str:
        return self._aimed(self.name)

    def _turn(self, table: DragonsTable, throw: ExertionThrow) -> Turn:
        if self.name.lower() in ACTIONS:
            raise Illegal(f"{self.name} is a type of action already. Use `{self.name.lower()}`.")
        action = replace(throw.action, type="invented", themes=(*self.themes, self.name))
        return replace(throw, action=action, source=self.name)
