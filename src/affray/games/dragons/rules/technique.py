"""Step 5: from the sheets, the modifiers and the GM's judgement to the terms of a roll."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.exertion import Terms
from affray.games.dragons.rulings import MOST_DICE
from affray.games.dragons.sheet import SPHERE_OF, Character, Modifier
from affray.games.dragons.state import Conflict, DragonsTable, Judgement
from affray.kit.references import Actor, Key, Refers, Target, Trait, Words

Parts = list[tuple[str, int]]


@dataclass(frozen=True, kw_only=True)
class Action:
    """An action as it is declared. An empty Sphere is the conflict's, and an empty skill the sheet's usual one."""

    type: Key
    who: Actor
    dice: Annotated[int, Interval(ge=1, le=MOST_DICE)]
    target: Target = ""
    sphere: Key = ""
    skill: Trait = ""
    themes: tuple[Words, ...] = ()
    defence_sphere: Key = ""
    defence: Annotated[str, Refers("trait", of="target")] = ""


@dataclass(frozen=True)
class Working:
    """The named parts that add up to each number of a roll's terms."""

    action: Action
    judgement: Judgement
    parts: Mapping[str, Parts]
    defender: str

    @property
    def terms(self) -> Terms:
        sums = {key: sum(amount for _, amount in parts) for key, parts in self.parts.items()}
        sums["need"] = max(0, self.judgement.need + sums["need"])
        return Terms(dice=self.action.dice, automatic=self.judgement.automatic, **sums)


def work_out(table: DragonsTable, conflict: Conflict | None, action: Action, judgement: Judgement) -> Working:
    """Outside a conflict, only the actor's own sheet counts."""
    actor = table.characters[action.who]
    sphere = SPHERE_OF[conflict.type if conflict else "physical"]
    own = _fitting(table, conflict, action, action.who)
    touching = [(name, modifier) for name, modifier in own if modifier.on != "incoming"]
    vs: Parts = [
        ("Difficulty", table.rulings.average if judgement.difficulty is None else judgement.difficulty)
    ]
    defender = action.target if conflict and is_hostile(conflict, action) else ""
    if conflict:
        touching += _narrowed(conflict.situation.items(), conflict, action)
    if defender:
        theirs, sheet = _fitting(table, conflict, action, defender), table.characters[defender]
        touching += [(name, modifier) for name, modifier in theirs if modifier.on == "incoming"]
        if judgement.difficulty is None:
            defending = [(name, modifier) for name, modifier in theirs if modifier.on == "always"]
            vs = _technique(
                sheet, action.defence_sphere or sphere, action.defence or sheet.defence, defending
            )
    technique = _technique(actor, action.sphere or sphere, action.skill or actor.attack, touching)
    if judgement.quality:
        technique.append(("Action Quality", judgement.quality))
    others = {
        stat: [(name, modifier.amount) for name, modifier in touching if modifier.stat == stat]
        for stat in ("effect", "cost", "need")
    }
    return Working(action, judgement, {"technique": technique, "vs": vs, **others}, defender)


def is_hostile(conflict: Conflict, action: Action) -> bool:
    """Whether the target is an enemy, and so resists."""
    sides = conflict.participants
    if not action.target or action.target == action.who:
        return False
    return action.type in ("assault", "finisher") or sides[action.target].side != sides[action.who].side


def _fitting(
    table: DragonsTable, conflict: Conflict | None, action: Action, holder: str
) -> list[tuple[str, Modifier]]:
    buffs = conflict.participants[holder].buffs if conflict else {}
    return _narrowed((*table.characters[holder].modifiers.items(), *buffs.items()), conflict, action)


def _narrowed(
    held: Iterable[tuple[str, Modifier]], conflict: Conflict | None, action: Action
) -> list[tuple[str, Modifier]]:
    conflict_type = conflict.type if conflict else ""
    return [pair for pair in held if modifiers.fits(pair[1], action.type, action.themes, conflict_type)]


def _technique(sheet: Character, sphere: str, skill: str, touching: Iterable[tuple[str, Modifier]]) -> Parts:
    """One Sphere, the Arete behind one Skill Edge, and the modifiers."""
    parts = [(sphere, sheet.spheres.get(sphere, 0))]
    if skill in sheet.skills:
        parts.append((skill, arete(sheet, skill)))
    return parts + [
        (name, modifier.amount)
        for name, modifier in touching
        if modifier.stat == "technique" or (modifier.stat == "arete" and modifier.skill == skill)
    ]


def arete(sheet: Character, skill: str) -> int:
    return sheet.lifepaths.get(sheet.skills[skill], 0)
