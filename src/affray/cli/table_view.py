"""The table, its prompts, its log and its help, drawn at the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rich.text import Text

from affray import words
from affray.campaign.campaign import Campaign
from affray.campaign.entries import NARRATION, Entry, restated
from affray.cli.output import TONES, console, glyph, say, show_bars, show_events, show_table, styled
from affray.dice.pools import show_pool
from affray.engine.answers import numbered
from affray.engine.forms import Field, form
from affray.engine.position import Position
from affray.errors import AffrayError
from affray.kit.display import Row
from affray.kit.events import Event
from affray.kit.move_fields import help_line, params
from affray.kit.params import Number, Ratings
from affray.kit.prompts import Choice, Prompt, Roll

Asked = tuple[int, Prompt]

_METER = 12
_LISTED = 8
_GAP = "   "
_GROUPS = {
    "act": "Act",
    "scene": "Set the scene",
    "recover": "Recover",
    "cast": "Characters",
    "record": "Record",
}


def asked(campaign: Campaign) -> Asked | None:
    """The prompt that a bare answer goes to: the latest exchange's."""
    return max(campaign.waiting.items(), default=None, key=lambda waiting: waiting[0])


class TableView:
    """Remembers what it last drew, so that after an exchange it shows only what changed."""

    def __init__(self) -> None:
        self.asked: Asked | None = None
        self._drawn: set[tuple[str, Row]] = set()
        self._offered: list[str] = []

    def show(self, campaign: Campaign, *, whole: bool = False) -> None:
        self.asked = asked(campaign)
        if whole or not self.asked:
            self._show_panels(campaign.position, whole)
        if self.asked:
            _show_prompt(campaign.position, *self.asked)
            return
        offered = [
            kind.verb for kind in campaign.position.offered() if kind.group in ("act", "scene", "recover")
        ]
        if whole or offered != self._offered:
            more = styled("  (help lists them all; Tab completes)", "dim")
            say(Text.assemble(styled("Moves: ", "dim"), styled(", ".join(offered), "cyan"), more))
        self._offered = offered

    def _show_panels(self, position: Position[Any], whole: bool) -> None:
        panels = position.game.panels(position.state)
        for panel in panels:
            rows = [row for row in panel.rows if whole or (panel.title, row) not in self._drawn]
            if rows:
                say(f"\n{panel.title}", "bold underline")
                metered = any(row.meter for row in rows)
                show_table(
                    (_name(row), *[_meter(row)] * metered, styled(row.text, TONES[row.tone])) for row in rows
                )
        self._drawn = {(panel.title, row) for panel in panels for row in panel.rows}


def _name(row: Row) -> Text:
    return styled(f"{glyph('▶', '>') if row.acting else ' '} {row.name}", "cyan" if row.acting else "")


def _meter(row: Row) -> Text:
    if row.meter is None:
        return Text()
    now, most = row.meter
    width = min(max(most, 1), _METER)
    full = min(width, max(0, -(-now * width // max(most, 1))))
    drawn = Text(glyph("■", "#") * full, TONES[row.tone] or "blue")
    return Text.assemble(
        drawn, (glyph("·", ".") * (width - full), "dim"), f" {now}/{most}".replace(" ", glyph("\xa0", " "))
    )


def _show_prompt(position: Position[Any], number: int, prompt: Prompt) -> None:
    if len(position.open) > 1:
        say(
            f"{len(position.open)} exchanges are open. This is number {number}; the others come after it.",
            "dim",
        )
    if isinstance(prompt, Roll):
        if bars := position.odds(number):
            show_bars(bars)
        named = all(hand.label in prompt.text for hand in prompt.hands)
        pools = " / ".join(
            ("" if named else f"{hand.label}: ") + (show_pool(hand.dice) or "no dice")
            for hand in prompt.hands
        )
        say(f"{prompt.text} {pools}", "cyan")
        parted = ", with / between pools" * (len(prompt.hands) > 1)
        say(f"Enter rolls. Or type real dice in that order{parted}, or undo.", "dim")
        return
    say(f"{prompt.who or 'GM'}: {prompt.text}", "cyan")
    if prompt.most > 1 and len(prompt.options) > _LISTED and numbered(prompt):
        _show_grouped(prompt)
    elif prompt.options:
        show_table(
            (
                str(place) if numbered(prompt) else option.value,
                option.label or option.value,
                styled(option.hint + ("  (default)" if option.value in prompt.default else ""), "dim"),
            )
            for place, option in enumerate(prompt.options, 1)
        )
    ways = {
        "pick by name or number": bool(prompt.options),
        "write your own": prompt.write_in,
        "skip": prompt.least == 0 and bool(prompt.default),
    }
    default = f"takes {words.series(map(words.quoted, prompt.default))}" if prompt.default else "skips"
    say(f"Enter {default}. Or {words.series(filter(ways.get, ways), 'or')}.", "dim")


def _show_grouped(choice: Choice) -> None:
    """A line or a few for each group, with the default's picks in bold. No option is split across lines."""
    groups: dict[str, list[Text]] = {option.group or "Other": [Text()] for option in choice.options}
    room = console().width - max(styled(group).cell_len for group in groups) - 2 * len(_GAP)
    for place, option in enumerate(choice.options, 1):
        name, die = option.label or option.value, f"d{option.die}" if option.die else ""
        told = name if not die or die in name.split() else f"{name} {die}"
        whole = Text.assemble(
            (f"{place} ", "cyan"), styled(told, "bold" if option.value in choice.default else "")
        )
        lines = groups[option.group or "Other"]
        if lines[-1] and lines[-1].cell_len + len(_GAP) + whole.cell_len > room:
            lines.append(Text())
        lines[-1].append(_GAP if lines[-1] else "").append(whole)
    show_table(((group, Text("\n").join(lines)) for group, lines in groups.items()), first="dim")


def signed(entry: Entry) -> Sequence[Event]:
    """Words that were added to an exchange in chat may be anybody's."""
    by = f"{entry.by}: " * (NARRATION in entry.command)
    return [replace(event, text=by + event.text) for event in entry.events]


def show_log(entries: Sequence[Entry]) -> None:
    last = None
    for entry in restated(entries):
        if entry.told and (entry.exchange, entry.undone) != last:
            marks = (" (undone)" if entry.undone else "") + (" (private)" if entry.private else "")
            say(f"#{entry.exchange} {entry.by}{marks}", "bold")
            last = (entry.exchange, entry.undone)
        show_events(signed(entry), "strike dim" if entry.undone else "", indent="  ")


def show_help(position: Position[Any], own: Mapping[str, str]) -> None:
    offered = position.offered()
    for group, title in _GROUPS.items():
        if rows := [(f"{kind.verb:<10}", help_line(kind)) for kind in offered if kind.group == group]:
            say(title, "bold")
            show_table(rows, first="cyan")
    say("At the terminal", "bold")
    show_table(((f"{verb:<10}", text) for verb, text in own.items()), first="cyan")
    if later := [verb for verb, kind in position.moves.items() if kind not in offered]:
        say(f"Not now: {', '.join(later)}.", "dim")
    say(
        'After a move, name what you need in any order, or as key=value. Your own words go in "quotes".',
        "dim",
    )


def show_move(position: Position[Any], verb: str) -> None:
    kind = position.moves[verb]
    say(f"{verb}: {' '.join((kind.__doc__ or '').split())}")
    try:
        kind.allow(position.state)
    except AffrayError as error:
        show_table([(f"{key}=", param.label) for key, (param, _) in params(kind).items()], first="cyan")
        say(f"Not now: {error}", "dim")
        return
    fields = list(form(kind, position.state, {}))
    if fields:
        rows = [(f"{field.key}=", field.param.label, _takes(field), _default(field)) for field in fields]
        show_table(rows, ("Key", "What", "Takes", "If left out"), first="cyan")


def _takes(field: Field) -> str:
    param = field.param
    if field.options:
        listed = ", ".join(option.value for option in field.options[:10])
        listed += ", ..." if len(field.options) > 10 else ""
        return ("any of " if param.kind == "some" else "") + listed
    if isinstance(param, Number):
        return f"{param.low:,} to {param.high:,}"
    if isinstance(param, Ratings):
        return (
            '"'
            + ", ".join(f"{n} {'d8' if param.dice else 3}" for n in (param.names or ("Name", "Other"))[:2])
            + '"'
        )
    if not field.applies:
        return "depends on the others"
    return {"flag": "the key alone, or yes or no", "pool": "dice such as d10 2d8"}.get(
        param.kind, '"your words"'
    )


def _default(field: Field) -> str:
    value = field.value
    if isinstance(value, Mapping):
        value = tuple(f"{name} {rating}" for name, rating in value.items())
    if field.problem and field.applies:
        return "needed"
    return (
        ", ".join(value)
        if isinstance(value, tuple)
        else ""
        if value is None or value is False
        else str(value)
    )
