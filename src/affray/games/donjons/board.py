"""The table as people see it."""

from functools import lru_cache
from typing import Any

from affray import words
from affray.games.donjons.resolution_table import SHORT, result_name
from affray.games.donjons.sheet import Character
from affray.games.donjons.state import DonjonsTable, TaskList
from affray.games.donjons.table_file import table_of
from affray.kit.full import Panel, Row


def panels(table: DonjonsTable, gm: bool) -> list[Panel]:
    cast = tuple(
        Row(name, _describe(sheet) + (" (hidden)" if sheet.hidden else ""))
        for name, sheet in table.characters.items()
        if gm or not sheet.hidden
    )
    shown = [Panel("Characters", cast)]
    if table.conflict:
        rows = tuple(
            Row(
                f"{place}. {task['deed']}",
                f"{task['who']}, {task['attribute']}, Level {task['level']}"
                + (f": {task['result']}" if task["done"] else ""),
                tone=task["tone"],
                acting=task["next"],
            )
            for place, task in enumerate(_tasks(table, table.conflict, gm), 1)
        )
        stand_in = " (results from the stand-in table)" if table_of(table.rulings.table).stand_in else ""
        shown.append(Panel(f"Tasks{stand_in}", rows))
    return shown


def board(table: DonjonsTable, gm: bool) -> dict[str, Any]:
    return {
        "characters": [
            {
                "name": name,
                "party": sheet.party,
                "hidden": sheet.hidden,
                "attributes": [{"name": key, "rating": rating} for key, rating in sheet.attributes.items()],
                "advantages": list(sheet.advantages),
                "disadvantages": list(sheet.disadvantages),
                "trades": [{"name": key, "rerolls": rerolls} for key, rerolls in sheet.trades.items()],
            }
            for name, sheet in table.characters.items()
            if gm or not sheet.hidden
        ],
        "tasks": _tasks(table, table.conflict, gm) if table.conflict else [],
        "table": _drawn(table.rulings.table),
    }


@lru_cache(maxsize=64)
def _drawn(document: str) -> dict[str, Any]:
    lookup = table_of(document)
    return {
        "note": lookup.note,
        "levels": list(lookup.levels),
        "results": [
            {"name": result_name(key), "short": SHORT.get(key, key), "tone": lookup.tone(key)}
            for key in lookup.results
        ],
        "rows": [
            [lookup.results.index(lookup.result(successes, level)) for level in lookup.levels]
            for successes in range(lookup.row(10**6) + 1)
        ],
    }


def _tasks(table: DonjonsTable, tasks: TaskList, gm: bool) -> list[dict[str, Any]]:
    shown = []
    for place, task in enumerate(tasks.tasks):
        done = tasks.done[place] if place < len(tasks.done) else None
        if gm or not (task.who in table.characters and table.characters[task.who].hidden):
            passed = "mixed" if done and done.result == "partial" else "good"
            shown.append(
                {
                    "deed": task.deed or task.attribute,
                    "who": task.who or "someone who left",
                    "attribute": task.attribute,
                    "level": task.level,
                    "next": bool(tasks.to_go) and place == len(tasks.done),
                    "done": bool(done),
                    "result": result_name(done.result) if done else "",
                    "misfortunes": done.misfortunes if done else 0,
                    "tone": "plain" if not done else passed if done.passed else "bad",
                }
            )
    return shown


def _describe(sheet: Character) -> str:
    parts = [
        ", ".join(f"{name} {rating}" for name, rating in sheet.attributes.items()),
        ", ".join(
            [*(f"+{name}" for name in sheet.advantages), *(f"-{name}" for name in sheet.disadvantages)]
        ),
        ", ".join(f"{name} ({words.count(rerolls, 'reroll')})" for name, rerolls in sheet.trades.items()),
    ]
    return "; ".join(filter(None, parts))
