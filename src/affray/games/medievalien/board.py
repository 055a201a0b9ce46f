"""The table as people see it."""

from collections.abc import Mapping
from typing import Any

from affray import words
from affray.games.medievalien.notation import show_attack, show_weapons, show_zone
from affray.games.medievalien.rules.hits import hits_needed
from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.rules.turns import acting, foes_left, undeclared
from affray.games.medievalien.rules.zones import way_into_range, weapon_in_range, zone_of
from affray.games.medievalien.sheet import Foe, Knight, Xeno
from affray.games.medievalien.state import Hunt, KnightsTable, Planned
from affray.kit.display import Panel, Row
from affray.kit.state import Member, Sheet


def cast(table: KnightsTable) -> list[Member]:
    fighting = table.combat.foes if table.combat else ()
    sheets: Mapping[str, Sheet] = table.characters
    return [Member(name, c.party, c.hidden, c.party or name in fighting) for name, c in sheets.items()]


def _knights(table: KnightsTable) -> list[str]:
    return list(dict.fromkeys((*(table.combat.order if table.combat else ()), *table.knights)))


def _foes(table: KnightsTable) -> dict[str, Foe]:
    return {name: sheet for name, sheet in table.characters.items() if isinstance(sheet, Foe)}


def _heading(table: KnightsTable) -> str:
    combat = table.combat
    if combat is None:
        return "The hunt" if table.hunt else ""
    if combat.surprise:
        return "Surprise Attack"
    return f"{'Final Showdown' if combat.xeno else 'Combat'}, round {combat.round}"


def _acting(table: KnightsTable) -> str:
    return acting(table) if table.combat and not undeclared(table) else ""


def _result(table: KnightsTable, gm: bool) -> str | None:
    """How the last fight ended, until the story moves on: a foe is abroad again, or a knight is back up."""
    known = (foe for foe in _foes(table).values() if gm or not foe.hidden)
    if table.outcome == "win" and not all(foe.defeated for foe in known):
        return None
    return None if table.outcome == "lose" and table.standing else table.outcome


def _spent(table: KnightsTable) -> bool:
    return table.clues > 0 and last_hunt_won(table)


def _place(table: KnightsTable, name: str) -> int | None:
    order = table.combat.order if table.combat else ()
    return order.index(name) + 1 if name in order else None


def _needed(table: KnightsTable, name: str) -> int | None:
    return hits_needed(table) if table.combat and table.combat.xeno == name else None


def panels(table: KnightsTable, gm: bool) -> list[Panel]:
    fighting = table.combat.foes if table.combat else ()
    scene = [
        Row(
            "Seals",
            "unbroken",
            (table.seals_left, table.rulings.seals),
            "plain" if table.seals_left > 1 else "bad",
        )
    ]
    scene += [Row("Season", " ".join(table.season))] if table.season else []
    if table.invoked:
        scene.append(Row("Invoked", ", ".join(f"{tag} {dice:+}d6" for tag, dice in table.invoked.items())))
    if len(table.zones) > 1 or table.zones[0].tags:
        for zone in table.zones:
            here = [name for name in (*table.company, *fighting) if zone_of(table, name) == zone]
            scene.append(Row(show_zone(zone), ", ".join(here) or "nobody"))
    clues = [Row(str(place), text) for place, text in enumerate(table.liber, 1)]
    prepared = table.xeno().clues if gm and table.quarry else ()
    clues += (
        [Row("Prepared", f"{words.count(len(prepared), 'Clue')}, still secret", tone="quiet")]
        if prepared
        else []
    )
    known = {name: foe for name, foe in _foes(table).items() if gm or not foe.hidden or name in fighting}
    shown = [
        Panel(_heading(table) or "The scene", tuple(scene)),
        Panel("Knights", tuple(_knight_row(table, name) for name in _knights(table))),
        Panel("Foes", tuple(_foe_row(table, name, foe, gm) for name, foe in known.items())),
        Panel(
            f"Liber Monstrorum: {words.count(table.clues, 'Clue')}{', about a fallen Xeno' * _spent(table)}",
            tuple(clues or [Row("", "nothing written", tone="quiet")]),
        ),
        Panel("Conflicts ahead", _hunt_rows(table.hunt, gm) if table.hunt and not table.combat else ()),
    ]
    return [panel for panel in shown if panel.rows]


def _knight_row(table: KnightsTable, name: str) -> Row:
    knight = table.knight(name)
    ratings = ", ".join(
        f"{key} {now}" + (f"/{knight.attributes[key]}" if now != knight.attributes[key] else "")
        for key, now in knight.ratings.items()
    )
    tags = " ".join(dict.fromkeys(tag.name for tag in knight.tags))
    away = "" if name in table.company else "sits out"
    parts = (away, "KO" if knight.ko else "", ratings, tags, ", ".join(show_weapons(knight.weapons)))
    return Row(
        name,
        "; ".join(filter(None, parts)),
        tone="bad" if knight.ko else "plain",
        acting=name == _acting(table),
    )


def _foe_row(table: KnightsTable, name: str, foe: Foe, gm: bool) -> Row:
    parts = ["defeated" if foe.defeated else "", "hidden" if foe.hidden else ""]
    meter = None
    if isinstance(foe, Xeno) and not foe.defeated and (gm or not foe.hidden):
        if needed := _needed(table, name):
            meter = (max(0, needed - foe.hits), needed)
            parts.insert(0, "Hits to go")
        attacks = ", ".join(show_attack(attack) for attack in foe.attacks if gm or attack.revealed)
        parts += [f"Lethality {foe.lethality}", foe.archetype, attacks]
    return Row(name, "; ".join(filter(None, parts)), meter, "quiet" if foe.defeated else "plain")


def _hunt_rows(hunt: Hunt, gm: bool) -> tuple[Row, ...]:
    rows = []
    for place, each in enumerate(hunt.to_go[: None if gm else 1], hunt.done + 1):
        net = each.advantage - each.disadvantage
        parts = (
            each.who,
            each.attribute + (f" {net:+}" if net else ""),
            "no Clue" if gm and not each.clue else "",
            each.question,
        )
        rows.append(Row(str(place), "; ".join(filter(None, parts)), acting=place == hunt.done + 1))
    return tuple(rows)


def board(table: KnightsTable, gm: bool) -> dict[str, Any]:
    combat, hunt = table.combat, table.hunt
    fighting = combat.foes if combat else ()
    return {
        "heading": _heading(table),
        "result": _result(table, gm),
        "seals": {"left": table.seals_left, "length": table.rulings.seals},
        "clues": table.clues,
        "spent": _spent(table),
        "liber": list(table.liber),
        "season": list(table.season),
        "invoked": dict(table.invoked),
        "zones": [{"name": zone.name, "tags": list(zone.tags)} for zone in table.zones],
        "combat": combat
        and {"showdown": bool(combat.xeno), "round": combat.round, "surprise": bool(combat.surprise)},
        "knights": [_knight_json(table, name, table.knight(name)) for name in _knights(table)],
        "foes": [
            _foe_json(table, name, foe, gm)
            for name, foe in _foes(table).items()
            if gm or not foe.hidden or name in fighting
        ],
        "hunt": hunt
        and {
            "done": hunt.done,
            "ahead": [_planned_json(each, gm) for each in hunt.to_go[: None if gm else 1]],
        },
    }


def _planned_json(planned: Planned, gm: bool) -> dict[str, Any]:
    return {key: value for key, value in vars(planned).items() if gm or key != "clue"}


def _approach(table: KnightsTable, name: str) -> dict[str, str] | None:
    """Where a knight could strike the first foe from, if they cannot from where they stand."""
    target = next(iter(foes_left(table)), "") if _place(table, name) else ""
    zone = target and not weapon_in_range(table, name, target) and way_into_range(table, name, target)
    return {"target": target, "zone": zone} if zone else None


def _knight_json(table: KnightsTable, name: str, knight: Knight) -> dict[str, Any]:
    return {
        "name": name,
        "ko": knight.ko,
        "sits_out": name not in table.company,
        "place": _place(table, name),
        "acting": name == _acting(table),
        "zone": zone_of(table, name).name,
        "approach": _approach(table, name),
        "attributes": [
            {
                "name": key,
                "rating": now,
                "full": knight.attributes[key],
                "tags": [tag.name for tag in knight.tags if tag.attribute == key],
            }
            for key, now in knight.ratings.items()
        ],
        "tags": [tag.name for tag in knight.tags if not tag.attribute],
        "weapons": [{"name": key, "distances": list(reach)} for key, reach in knight.weapons.items()],
    }


def _foe_json(table: KnightsTable, name: str, foe: Foe, gm: bool) -> dict[str, Any]:
    fighting = bool(table.combat and name in table.combat.foes)
    shown: dict[str, Any] = {
        "name": name,
        "xeno": isinstance(foe, Xeno),
        "hidden": foe.hidden,
        "defeated": foe.defeated,
        "zone": zone_of(table, name).name if fighting else None,
    }
    if isinstance(foe, Xeno) and (gm or not foe.hidden):
        shown |= {
            "lethality": foe.lethality,
            "archetype": foe.archetype,
            "hits": foe.hits,
            "needed": _needed(table, name),
            "attacks": [vars(a) | {"distances": list(a.distances)} for a in foe.attacks if gm or a.revealed],
            "prepared": list(foe.clues) if gm else [],
        }
    return shown
