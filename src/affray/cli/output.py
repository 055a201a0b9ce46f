"""Drawing at the terminal. Users' words only ever enter as plain Text, so they cannot style or steer it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from rich.console import Console
from rich.text import Text

from affray import words
from affray.cli.streams import NATIVE_ENCODING
from affray.kit.display import Bars
from affray.kit.events import Event, Face

TONES = {"plain": "", "good": "green", "mixed": "yellow", "bad": "red", "quiet": "dim"}
OUTCOME_TONES = {"win": "good", "lose": "bad", "draw": "mixed"}

_MARKS = {
    "counted": "bold green",
    "spare": "dim",
    "bad": "bold red",
    "special": "bold cyan",
    "replaced": "strike dim",
}
_EIGHTHS = " ▏▎▍▌▋▊▉"
_TAIL = Fraction(1, 20_000)


@cache
def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def styled(text: object, style: str = "") -> Text:
    return Text(words.plain(str(text)), style)


def say(text: object = "", style: str = "") -> None:
    console().print(
        text if isinstance(text, Text) else styled(text, style), soft_wrap=not console().is_terminal
    )


def print_json(data: object) -> None:
    print(json.dumps(data))


def glyph(fancy: str, simple: str) -> str:
    return fancy if NATIVE_ENCODING.lower().startswith("utf") else simple


def bar(share: float, width: int) -> str:
    whole, part = divmod(round(min(max(share, 0), 1) * width * 8), 8)
    return glyph("█" * whole + _EIGHTHS[part].strip(), "#" * (whole + (part > 3)))


def show_chances(rows: Sequence[tuple[str, float | Fraction, str]], *, fill: bool = False) -> None:
    """Rows of (label, chance, tone) as bars. With `fill` the longest takes the whole width."""
    labels = [styled(label) for label, _, _ in rows]
    widest = min(max((label.cell_len for label in labels), default=0), max(16, console().width - 30))
    scale = float(max((chance for _, chance, _ in rows), default=1) if fill else 1) or 1
    width = max(6, min(40, console().width - widest - 14))
    for label, (_, chance, tone) in zip(labels, rows, strict=True):
        label.pad_right(max(0, widest - label.cell_len))
        drawn = Text(bar(float(chance) / scale, width), TONES[tone] or "blue")
        say(Text.assemble("  ", label, f" {words.percent(chance):>7} ", drawn))


def show_bars(bars: Bars) -> None:
    say(Text.assemble(styled(bars.title, "bold"), styled(f" ({bars.method})", "dim")))
    spread = all(each.tone == "plain" for each in bars.bars)
    shown = [each for each in bars.bars if each.chance >= _TAIL or (each.chance and len(bars.bars) <= 12)]
    show_chances([(each.label, each.chance, each.tone) for each in shown], fill=spread)
    if rare := sum(each.chance > 0 for each in bars.bars) - len(shown):
        say(f"  and {rare} more, each under 0.01%", "dim")
    if bars.note:
        say(f"  {bars.note}", "dim")


def dice_line(dice: Sequence[Face]) -> Text:
    line = Text()
    for die in dice:
        line.append(f"d{die.size}:", "dim").append(str(die.face), _MARKS[die.mark])
        line.append(words.plain(f" ({die.note})  " if die.note else "  "), "dim")
    line.rstrip()
    return line


def show_events(events: Iterable[Event], style: str = "", indent: str = "") -> None:
    for event in events:
        tone = event.data.get("tone") or OUTCOME_TONES.get(str(event.data.get("result")))
        strong = "bold " * bool(event.outcome or event.kind in ("end", "title"))
        line = Text.assemble(
            indent, styled(event.text, style or f"{strong}{TONES.get(str(tone), '')}".strip())
        )
        if event.rulings:
            line.append(styled(f" [ruling: {', '.join(event.rulings)}]", "dim"))
        say(line)
        if event.dice:
            say(Text.assemble(indent, "  ", dice_line(event.dice)))


def show_table(rows: Iterable[Sequence[Any]], headings: Sequence[str] = (), first: str = "bold") -> None:
    from rich.table import Table

    table = Table(box=None, show_header=bool(headings), header_style="dim", padding=(0, 0, 0, 2))
    for row in (rows := list(rows))[:1]:
        for place in range(len(row)):
            table.add_column(
                headings[place] if headings else "", overflow="fold", style="" if place else first
            )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else styled(cell) for cell in row))
    console().print(table)


def show_amounts(amounts: Mapping[str, float]) -> None:
    show_table([(name, f"{amount:,.2f}") for name, amount in amounts.items()], first="")
