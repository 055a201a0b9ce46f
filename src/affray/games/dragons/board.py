"""The table as people see it."""

from typing import Any

from affray.games.dragons.moves import gm as gm_moves
from affray.games.dragons.moves import modifier_text
from affray.games.dragons.moves.fields import conflict_title
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.conflict import pools_in_use
from affray.games.dragons.rules.energy import energy_of, starting_energy
from affray.games.dragons.rules.initiative import initiative, leaders
from affray.games.dragons.rules.technique import arete
from affray.games.dragons.sheet import SPHERE_OF, Character, Modifiers
from affray.games.dragons.state import Conflict, DragonsTable
from affray.kit.display import Panel, Row
from affray.kit.state import Member

_UNKNOWN_SIDE = "unknown"


def cast(table: DragonsTable) -> list[Member]:
    """Those in the conflict that has just ended still count as present, so players are told who won."""
    conflicts = (
        *table.conflicts.values(),
        *([table.last.conflict] if table.last and not table.conflicts else ()),
    )
    return [
        Member(who, each.party, each.hidden, any(who in conflict.participants for conflict in conflicts))
        for who, each in table.characters.items()
    ]


def _listed(table: DragonsTable, held: Modifiers) -> list[str]:
    return [f"{name}: {modifier_text.describe(modifier, table.rulings)}" for name, modifier in held.items()]


def panels(table: DragonsTable, gm: bool) -> list[Panel]:
    characters = tuple(
        Row(
            f"{who} (hidden)" if each.hidden else who,
            "; ".join([str(each), *_listed(table, each.modifiers), *each.conditions]),
            tone="bad" if each.conditions else "plain",
        )
        for who, each in table.characters.items()
        if gm or not each.hidden
    )
    return [
        Panel("Characters", characters),
        *(_panel(table, *named, gm) for named in table.conflicts.items()),
    ]


def _panel(table: DragonsTable, name: str, conflict: Conflict, gm: bool) -> Panel:
    rows, acting = [], initiative(table, conflict)
    for who, part in conflict.participants.items():
        each = table.characters[who]
        if each.hidden and not gm:
            rows.append(
                Row(who, part.fate or "", tone="quiet" if part.fate else "plain", acting=who == acting)
            )
            continue
        energy = energy_of(each, conflict.type)
        facts = [part.side, part.fate or f"risks: {part.defeat}", *_listed(table, part.buffs)]
        meter = None if part.fate else (energy, max(energy, starting_energy(each, conflict.type)))
        rows.append(Row(who, "; ".join(facts), meter, "quiet" if part.fate else "plain", who == acting))
    if conflict.situation:
        rows.append(Row("Situation", "; ".join(_listed(table, conflict.situation))))
    if conflict.judgement:
        rows.append(Row("Next action", gm_moves.describe(conflict.judgement)))
    return Panel(f"{conflict_title(name, conflict)}, on {SPHERE_OF[conflict.type]} Energy", tuple(rows))


def board(table: DragonsTable, gm: bool) -> dict[str, Any]:
    last = table.last
    return {
        "edition": table.rulings.edition,
        "characters": [
            _character(table, who, each) for who, each in table.characters.items() if gm or not each.hidden
        ],
        "conflicts": [_conflict(table, name, conflict, gm) for name, conflict in table.conflicts.items()],
        "last": {
            **_conflict(table, last.name, last.conflict, gm),
            "initiative": "",
            "tied": [],
            "outcome": last.outcome,
        }
        if last and not table.conflicts
        else None,
    }


def _modifiers(table: DragonsTable, held: Modifiers) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "text": modifier_text.describe(modifier, table.rulings),
            "helps": modifiers.helps(modifier),
        }
        for name, modifier in held.items()
    ]


def _character(table: DragonsTable, who: str, each: Character) -> dict[str, Any]:
    return {
        "name": who,
        "party": each.party,
        "hidden": each.hidden,
        "fighting": bool(pools_in_use(table, who)),
        "spheres": [{"name": name, "rating": rating} for name, rating in each.spheres.items()],
        "skills": [
            {"name": skill, "lifepath": lifepath, "arete": arete(each, skill)}
            for skill, lifepath in each.skills.items()
        ],
        "attack": each.attack,
        "defence": each.defence,
        "sources": list(each.sources),
        "modifiers": _modifiers(table, each.modifiers),
        "conditions": list(each.conditions),
    }


def _conflict(table: DragonsTable, name: str, conflict: Conflict, gm: bool) -> dict[str, Any]:
    tied = leaders(table, conflict)
    return {
        "name": name,
        "title": conflict_title(name, conflict),
        "type": conflict.type,
        "sphere": SPHERE_OF[conflict.type],
        "initiative": initiative(table, conflict),
        "tied": tied if gm and len(tied) > 1 else [],
        "participants": [_participant(table, conflict, who, gm) for who in conflict.participants],
        "situation": _modifiers(table, conflict.situation),
        "judgement": gm_moves.describe(conflict.judgement) if conflict.judgement else "",
        "ruled": gm_moves.unusual(conflict.judgement) if conflict.judgement else {},
    }


def _participant(table: DragonsTable, conflict: Conflict, who: str, gm: bool) -> dict[str, Any]:
    each, part = table.characters[who], conflict.participants[who]
    known = {
        "name": who,
        "side": part.side,
        "ours": part.side == conflict.party_side,
        "fate": part.fate or "",
    }
    if each.hidden and not gm:
        # Players learn from their targets who is against them, but not on whose behalf.
        seen = {
            other.side for name, other in conflict.participants.items() if not table.characters[name].hidden
        }
        side = part.side if known["ours"] and part.side in seen else _UNKNOWN_SIDE
        return known | {"side": side, "energy": None, "full": None, "defeat": "", "buffs": []}
    return known | {
        "energy": energy_of(each, conflict.type),
        "full": starting_energy(each, conflict.type),
        "defeat": part.defeat,
        "buffs": _modifiers(table, part.buffs),
    }
