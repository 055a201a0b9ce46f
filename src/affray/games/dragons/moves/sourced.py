"""The actions that need a source, such as a spell or an Edge."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, cast

from affray.games.dragons.moves import fields
from affray.games.dragons.moves.actions import TARGET, Act, anyone_standing, rivals_standing
from affray.games.dragons.moves.throw import ExertionThrow
from affray.games.dragons.moves.turn import Turn
from affray.games.dragons.rules import modifiers
from affray.games.dragons.sheet import Modifier, On, Stat
from affray.games.dragons.state import DragonsTable, Judgement
from affray.kit.events import Event
from affray.kit.params import Given, One
from affray.kit.prompts import Option
from affray.kit.references import Target
from affray.kit.state import sheet_of


def _sources(table: DragonsTable, given: Given) -> list[Option]:
    sheet = sheet_of(table.characters, given["who"])
    return [Option(source, owner=given["who"]) for source in dict.fromkeys((*sheet.sources, *sheet.skills))]


def _needs_source(table: DragonsTable, given: Given) -> bool:
    return not (given["waive"] or (fields.conflict_in(table, given).judgement or Judgement()).waive)


_SOURCE = One(
    "Its source, such as a spell or an Edge",
    _sources,
    write_in=True,
    required=True,
    when=_needs_source,
    fill=lambda table, given: next(iter(sheet_of(table.characters, given["who"]).sources), ""),
)


@dataclass(frozen=True, kw_only=True)
class Sourced(Act):
    """An action that not just anyone can try."""

    waive: Annotated[bool, replace(fields.WAIVE, gm=True, more=True)] = False
    source: Annotated[str, _SOURCE] = ""

    def _deed(self, table: DragonsTable) -> str:
        deed = super()._deed(table)
        return deed if table.characters[self.who].hidden else f"{deed}, {self._by()}"

    def _told(self, table: DragonsTable, said: Event) -> tuple[Event, ...]:
        aside = Event("why", f"{self.who} acts {self._by()}.", about=(self.who,))
        return (said, aside) if table.characters[self.who].hidden else (said,)

    def _by(self) -> str:
        return f"by {self.source}" if self.source else "with no source needed"

    def _turn(self, table: DragonsTable, throw: ExertionThrow) -> Turn:
        return replace(throw, source=self.source)


def usual_way(stat: str) -> On:
    """Technique counts in defence too."""
    return "outgoing" if stat == "effect" else "always"


@dataclass(frozen=True, kw_only=True)
class Buff(Sourced):
    """Raise someone's Technique or Effect by the size of the success, for a themed group of actions."""

    verb = "buff"
    title = "Buff"
    sign: ClassVar[int] = 1

    target: Annotated[
        Target, replace(TARGET, options=anyone_standing, fill=lambda _, given: given["who"])
    ] = ""
    stat: Annotated[str, fields.stat_field("technique", "effect", "arete")] = "technique"
    edge: Annotated[str, fields.edge_field("target")] = ""
    theme: Annotated[str, replace(fields.THEME, more=True)] = ""
    action: Annotated[str, replace(fields.ACTION, more=True)] = ""
    on: Annotated[
        str,
        One(
            "When",
            fields.WAYS,
            more=True,
            fill=lambda _, given: usual_way(given["stat"]),
        ),
    ] = ""
    lasts: Annotated[int | None, fields.LASTS] = None

    def _turn(self, table: DragonsTable, throw: ExertionThrow) -> Turn:
        grants = Modifier(
            stat=cast("Stat", self.stat),
            # Helping someone against what comes in means making it smaller.
            amount=-self.sign if self.on == "incoming" else self.sign,
            on=cast("On", self.on or "outgoing"),
            action=self.action,
            theme=self.theme,
            skill=self.edge,
            actions_left=self.lasts,
        )
        modifiers.require_sense(grants)
        modifiers.require_room(table.conflicts[throw.conflict].participants[self.target].buffs)
        return replace(throw, source=self.source, grants=grants)


@dataclass(frozen=True, kw_only=True)
class Debuff(Buff):
    """Lower someone's Technique or Effect by the size of the success, for a themed group of actions."""

    verb = "debuff"
    title = "Debuff"
    sign = -1

    target: Annotated[Target, replace(TARGET, options=anyone_standing)] = ""


@dataclass(frozen=True, kw_only=True)
class AlterSituation(Sourced):
    """Change the whole conflict. After a success the GM decides how, guided by its size."""

    verb = "alter"
    title = "Alter Situation"

    target: Annotated[Target, One("Resisted by", rivals_standing)] = ""
