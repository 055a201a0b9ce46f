"""Building a knight's pool: the fields that every rolling move shares, and the sum that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.moves.deed import Deed, after
from affray.games.medievalien.moves.resolution import (
    RequestClue,
    call_for_roll,
    require_possible,
    succeed_unrolled,
)
from affray.games.medievalien.moves.tags import invocable, invoked
from affray.games.medievalien.rules.conflict import pool_of
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.state import MOST_MODIFIER, KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, OpenTo, Step
from affray.kit.params import Flag, Given, Number, One, Some
from affray.kit.prompts import Option
from affray.kit.references import Actor, Who
from affray.kit.rulings import leaned_on


def knights(table: KnightsTable, given: Given) -> list[Option]:
    """Those who sit out or are KO come last. The latter are there so that a refusal can say why."""
    company = table.company
    options = (
        Option(name, hint="KO" if knight.ko else "" if name in company else "sits out")
        for name, knight in table.knights.items()
    )
    return sorted(options, key=lambda option: bool(option.hint))


def fighters(table: KnightsTable, given: Given) -> list[Option]:
    return [option for option in knights(table, given) if option.value in table.fight.order]


def first_standing(table: KnightsTable, given: Given) -> str:
    return next(iter(table.standing_company or table.standing), "")


def sitting_out(table: KnightsTable, who: str) -> str:
    """What the log adds when the GM has someone act who takes no part."""
    return (
        "" if who in table.company else f" {who} is sitting out this {'fight' if table.combat else 'hunt'}."
    )


def require_a_knight(table: KnightsTable) -> None:
    if not table.knights:
        raise Illegal("There is no knight at the table yet. Add one with `join`.")
    if not table.standing:
        raise Illegal("Every knight is KO. The GM can have someone come to their aid, with `rescue`.")


def assisted_by(helpers: Sequence[str]) -> str:
    return f", assisted by {words.series(helpers)}" if helpers else ""


def strongest(knight: Knight, among: Sequence[str] = ()) -> str:
    return max(among or knight.attributes, key=knight.ratings.__getitem__)


def _attributes(table: KnightsTable, given: Given) -> list[Option]:
    return [Option(name, hint=f"{rating}d6") for name, rating in table.knight(given["who"]).ratings.items()]


def _helpers(table: KnightsTable, given: Given) -> list[Option]:
    """Those who sit out can assist only each other."""
    who, company = given["who"], table.company
    others = [name for name in table.standing if name != who and (name in company) == (who in company)]
    return [Option(name, hint="+1d6" if table.rulings.assistance(1) else "", owner=name) for name in others]


WHO = One("Who", knights, noun="knight", required=True, fill=first_standing)
ATTRIBUTE = One(
    "Attribute",
    _attributes,
    noun="Attribute",
    required=True,
    fill=lambda t, given: strongest(t.knight(given["who"])),
)
ADVANTAGE = Number("Other Advantages", 0, MOST_MODIFIER, gm=True, more=True)
DISADVANTAGE = Number("Other Disadvantages", 0, MOST_MODIFIER, gm=True, more=True)
CLUE = Flag("Ask to Discover a Clue")
HELPERS = Some("Who assists", _helpers, noun="helper", helpers=True)
# These are the GM's, who sets them on a pool while a player builds it.
HINDERS = Some(
    "Tags that the GM invokes against", invocable(-1), noun="Tag", helpers=True, gm=True, fill=invoked(-1)
)
HELPS = Some(
    "Tags that the GM invokes in favour",
    invocable(1),
    noun="Tag",
    helpers=True,
    gm=True,
    more=True,
    fill=invoked(1),
)
AUTOMATIC = Flag("Succeeds without a roll", gm=True, more=True, when=lambda _, given: not given["clue"])


@dataclass(frozen=True, kw_only=True)
class Acting(Move[KnightsTable]):
    """The fields that come first. A move puts its own between these and those of `Rolling`."""

    open_to: ClassVar[OpenTo] = "actor"

    who: Annotated[Actor, WHO] = ""
    attribute: Annotated[str, ATTRIBUTE] = ""


@dataclass(frozen=True, kw_only=True)
class Rolling(Acting):
    has_dice = True
    clue: Annotated[bool, CLUE] = False
    helpers: Annotated[tuple[Who, ...], HELPERS] = ()
    hinders: Annotated[tuple[str, ...], HINDERS] = ()
    helps: Annotated[tuple[str, ...], HELPS] = ()
    advantage: Annotated[int, ADVANTAGE] = 0
    disadvantage: Annotated[int, DISADVANTAGE] = 0
    accepted: Annotated[
        bool, Flag("Accept the request now", gm=True, more=True, when=lambda _, given: given["clue"])
    ] = False
    reroll: Annotated[
        bool, Flag("Grant a reroll of the Clue Die", gm=True, more=True, when=lambda _, given: given["clue"])
    ] = False
    automatic: Annotated[bool, AUTOMATIC] = False

    def attempt(
        self,
        table: KnightsTable,
        deed: Deed,
        said: str,
        terms: Sequence[tuple[int, str]] = (),
        leaned: Sequence[str] = (),
        request: RequestClue | None = None,
    ) -> Step[KnightsTable]:
        """Open the Conflict. `terms` are its own Advantages and Disadvantages, each with its cause."""
        deed = replace(deed, who=self.who, attribute=self.attribute, reroll_granted=self.reroll)
        require_possible(table, deed)
        if len(self.helpers) > table.rulings.helpers:
            most = words.count(table.rulings.helpers, "knight")
            raise Illegal(f"At this table at most {most} can assist one roll. Leave some helpers out.")
        assisted = f" Assisted by {words.series(self.helpers)}." if self.helpers else ""
        opened = Event("action", said + assisted + sitting_out(table, self.who))
        if self.automatic:
            return after((opened,), succeed_unrolled(table, deed))
        rating, terms = table.knight(self.who).ratings[self.attribute], self._terms(table, deed, terms)
        deed = replace(deed, size=rating + sum(points for points, _ in terms))
        pool_of(deed.size, table.rulings)
        summed = "".join(f" {'+' if points > 0 else '-'} {abs(points)} ({cause})" for points, cause in terms)
        built = Event(
            "pool",
            f"Pool: {self.attribute} {rating}" + (f"{summed} = {deed.size}." if terms else "."),
            rulings=leaned_on(table.rulings, *leaned, *(["assist"] if self.helpers else [])),
            about=(deed.against,) if deed.against else (),
        )
        if self.clue and not self.accepted:
            return Step(table, (opened, built), replace(request or RequestClue(deed=deed), deed=deed))
        return after((opened, built), call_for_roll(table, deed, clue_die=self.clue))

    def _terms(
        self, table: KnightsTable, deed: Deed, own: Sequence[tuple[int, str]]
    ) -> list[tuple[int, str]]:
        if both := [tag for tag in self.helps if tag in self.hinders]:
            raise Illegal(f"{both[0]} cannot both help and hinder one roll. Invoke it one way.")
        xeno = (
            [(table.clues, "Clues"), (-table.xeno(deed.against).lethality, "Lethality")]
            if deed.against
            else []
        )
        assistance = table.rulings.assistance
        terms = [
            *xeno,
            *own,
            *((assistance(n + 1) - assistance(n), name) for n, name in enumerate(self.helpers)),
            *((1, tag) for tag in self.helps),
            *((-1, tag) for tag in self.hinders),
            (self.advantage, "Advantage"),
            (-self.disadvantage, "Disadvantage"),
        ]
        return [term for term in terms if term[0]]
