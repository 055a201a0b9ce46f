"""The table as people see it."""

from collections.abc import Mapping
from typing import Any

from affray import words
from affray.dice.pools import show_pool
from affray.games.dawn.moves import paying
from affray.games.dawn.moves.timed_tests import show_stage
from affray.games.dawn.moves.writing import show_usual_pool
from affray.games.dawn.pool import usual_dice, usual_traits
from affray.games.dawn.rules.difficulty import difficulty_dice
from affray.games.dawn.sheet import HELPS, Character, assets
from affray.games.dawn.state import DawnTable, TimedTest
from affray.games.dawn.turns import acting
from affray.kit.display import Panel, Row, Tone


def panels(table: DawnTable, gm: bool) -> list[Panel]:
    def rows(party: bool) -> tuple[Row, ...]:
        return tuple(
            _row(table, name, sheet) if gm or not sheet.hidden else Row(name, "out" if sheet.out else "")
            for name, sheet in table.characters.items()
            if sheet.party == party and (gm or not sheet.hidden or sheet.engaged)
        )

    banked = f", with {words.count(table.opportunities, 'opportunity', 'opportunities')} banked"
    shown = [
        Panel(f"Party{banked if table.opportunities else ''}", rows(True)),
        Panel("Opponents", rows(False)),
    ]
    if timed := table.live_timed:
        tests = tuple(
            Row(
                f"{place + 1}. {stage.deed or 'Test'}",
                show_stage(stage) + (": done" if place < timed.done else ""),
                tone="quiet" if place < timed.done else "plain",
                acting=place == timed.done,
            )
            for place, stage in enumerate(timed.tests)
        )
        shown.append(Panel(f"Timed test for {timed.who}: {words.count(timed.beats, 'beat')} left", tests))
    return [panel for panel in shown if panel.rows]


def _row(table: DawnTable, name: str, sheet: Character) -> Row:
    def listed(dice: Mapping[str, int]) -> str:
        return ", ".join(f"{trait} d{die}" for trait, die in dice.items())

    pool = show_usual_pool(sheet)
    made = listed({each: assets(sheet)[each] for each in sheet.scene_assets})
    effects = ", ".join(f"{each} (readied)" if each in sheet.readied else each for each in sheet.sfx)
    facts = [
        (sheet.out, "beaten" if sheet.loses_dice else "out"),
        (sheet.archetype, sheet.archetype),
        (sheet.loses_dice, f"{sheet.kind} {show_pool(sheet.group_dice)}".strip()),
        (sheet.party or sheet.sfx, f"{sheet.cp} CP"),
        (sheet.xp, f"{sheet.xp} XP"),
        (sheet.complications, f"complications: {listed(sheet.complications)}"),
        (pool, f"{'also rolls' if sheet.loses_dice else 'rolls'} {pool}"),
        (made, f"scene assets: {made}"),
        (effects, f"SFX: {effects}"),
        (sheet.shut_down, f"shut down: {', '.join(sheet.shut_down)}"),
        (sheet.hidden, "hidden"),
        (table.live_fight and not sheet.engaged and sheet.kind != "faction", "not in the fight"),
    ]
    tone: Tone = "bad" if sheet.out else "mixed" if sheet.complications else "plain"
    return Row(
        name, "; ".join(fact for holds, fact in facts if holds), tone=tone, acting=name == acting(table)
    )


def board(table: DawnTable, gm: bool) -> dict[str, Any]:
    # A conflict stays on show, with its result, until the scene is over.
    showing = table.in_conflict or any(sheet.engaged for sheet in table.characters.values())
    return {
        "characters": [
            _standing(table, name, sheet) | (_sheet(table, name, sheet, gm) if gm or not sheet.hidden else {})
            for name, sheet in table.characters.items()
            if gm or not sheet.hidden or sheet.engaged
        ],
        "opportunities": table.opportunities,
        "fight": {"outcome": table.fight.outcome} if table.fight and showing else None,
        "timed": _timed(table.timed) if table.timed and showing else None,
    }


def _standing(table: DawnTable, name: str, sheet: Character) -> dict[str, Any]:
    """All that players learn of a hidden opponent in the conflict."""
    flags = {"party": sheet.party, "hidden": sheet.hidden, "engaged": sheet.engaged, "out": sheet.out}
    return {"name": name, "acting": name == acting(table), **flags}


def _sheet(table: DawnTable, name: str, sheet: Character, gm: bool) -> dict[str, Any]:
    usual = usual_traits(sheet)

    def traits(dice: Mapping[str, int]) -> list[dict[str, Any]]:
        return [{"name": trait, "die": die, "usual": trait in usual} for trait, die in dice.items()]

    def ability(trait: str) -> dict[str, Any]:
        magic = {"magical": trait in sheet.magical, "magic_used": sheet.magic_used.get(trait, 0)}
        return magic | {"limit": sheet.limits.get(trait), "shut_down": trait in sheet.shut_down}

    return {
        "kind": sheet.kind,
        "player": sheet.player,
        "archetype": sheet.archetype,
        "notes": sheet.notes if gm or sheet.party else "",
        "cp": sheet.cp,
        "xp": sheet.xp,
        "dice": list(sheet.group_dice),
        "pool_dice": list(usual_dice(sheet)),
        "attributes": traits(sheet.attributes),
        "abilities": [each | ability(each["name"]) for each in traits(sheet.abilities)],
        "assets": [each | {"scene": each["name"] in sheet.scene_assets} for each in traits(assets(sheet))],
        "distinctions": traits(dict.fromkeys(sheet.distinctions, HELPS)),
        "complications": [
            {"name": trait, "die": die, "treatable": trait in table.treatable(name)}
            for trait, die in sheet.complications.items()
        ],
        "sfx": [
            {
                "name": title,
                "summary": paying.summary(each),
                "text": each.text,
                "readied": title in sheet.readied,
                "usable": title in sheet.usable_sfx,
            }
            for title, each in sheet.sfx.items()
        ],
    }


def _timed(timed: TimedTest) -> dict[str, Any]:
    tests = [
        {
            "deed": stage.deed,
            "difficulty": stage.difficulty,
            "dice": [*difficulty_dice(stage.difficulty), *stage.dice],
            "done": place < timed.done,
            "next": place == timed.done and not timed.outcome,
        }
        for place, stage in enumerate(timed.tests)
    ]
    state = {"who": timed.who, "beats": timed.beats, "tried": list(timed.tried), "outcome": timed.outcome}
    return state | {"tests": tests}
