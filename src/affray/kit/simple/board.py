"""The board of a game that draws none of its own."""

from dataclasses import asdict
from typing import Any

from affray.kit.display import Panel, Row, Tone
from affray.kit.simple.conflict import ENDINGS, Conflict, meters, shown


def _meter(record: object, name: str) -> tuple[int, int]:
    of = meters(type(record))[name].of
    return vars(record)[name], vars(record)[of] if isinstance(of, str) else of


def _conflict(state: Conflict) -> Panel:
    bars = meters(type(state))
    ends = {meter.of for meter in bars.values()}
    rows = (
        Row(label, meter=_meter(state, name)) if name in bars else Row(label, value)
        for name, label, value in shown(state)
        if name not in ends
    )
    title = (
        "The conflict" if state.under_way else ENDINGS[state.result] if state.result else "No conflict yet"
    )
    return Panel(title, tuple(rows))


def _character(state: Conflict, who: str, gm: bool) -> Row:
    sheet, acting = state.characters[who], state.under_way and who in state.acting()
    if sheet.hidden and not gm:
        return Row(who, acting=acting, foe=not sheet.party)
    bar, said = next(iter(meters(type(sheet))), ""), list(shown(sheet))
    measured = next((label for key, label, _ in said if key == bar), "")
    facts = [measured] * bool(bar) + [
        f"{label} {value}" for key, label, value in said if value and key != bar
    ]
    tone: Tone = "bad" if who in state.out() else "quiet" if who in state.absent else "plain"
    name = f"{who} (hidden)" if sheet.hidden else who
    meter = _meter(sheet, bar) if bar else None
    return Row(name, " \u00b7 ".join(facts), meter, tone, acting, measured, not sheet.party)


def panels(state: Conflict, gm: bool) -> list[Panel]:
    known = [
        who
        for who, sheet in state.characters.items()
        if gm or not sheet.hidden or (state.under_way and who not in state.absent)
    ]
    sides = (
        Panel(
            title, tuple(_character(state, who, gm) for who in known if state.characters[who].party == party)
        )
        for title, party in (("The party", True), ("Against them", False))
    )
    top = _conflict(state)
    return [*([top] if top.rows or not state.under_way else []), *(side for side in sides if side.rows)]


def board(state: Conflict, gm: bool) -> dict[str, Any]:
    return {"panels": [asdict(panel) for panel in panels(state, gm)]}
