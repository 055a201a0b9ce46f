"""Stepping complications down by healing or rest, and spending the GM's 1s."""

from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

from affray.errors import Illegal
from affray.games.dawn.moves.complicating import ease
from affray.games.dawn.moves.conflicts import require_peace
from affray.games.dawn.moves.plain_tests import DIFFICULTY, PlainTest, gm_side, set_test
from affray.games.dawn.moves.pools import DICE, HELP, SFX, TRAITS
from affray.games.dawn.moves.who import CharacterMove, called_on, everyone, rollers, those, who_field
from affray.games.dawn.rules.ladder import LARGEST, step_up
from affray.games.dawn.sheet import Character, assets
from affray.games.dawn.state import DawnTable, changed
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, One, Param, Some
from affray.kit.prompts import Option
from affray.kit.references import Actor, Refers, Target, Who
from affray.kit.state import sheet_of

P = TypeVar("P", bound=Param)


def patients(table: DawnTable, healer: str) -> list[str]:
    """Those on the healer's side with something to heal, the healer first."""
    party = sheet_of(table.characters, healer).party
    hurt = [
        name for name, sheet in table.characters.items() if sheet.party == party and table.treatable(name)
    ]
    return sorted(hurt, key=lambda name: name != healer)


def complication_options(table: DawnTable, who: str) -> list[Option]:
    """Largest first."""
    held = sorted(table.treatable(who).items(), key=lambda item: -item[1])
    return [Option(name, die=die, group="Step down a complication", owner=who) for name, die in held]


def _healers(table: DawnTable) -> list[str]:
    sides = {sheet.party for name, sheet in table.characters.items() if table.treatable(name)}
    return [name for name in rollers(table) if table.characters[name].party in sides]


def _if_tested(param: P) -> P:
    return replace(param, when=lambda _, given: bool(given["difficulty"]))


@dataclass(frozen=True, kw_only=True)
class HealingTest(PlainTest):
    kind = "healing_test"
    patient: Target
    complication: Annotated[str, Refers("trait", of="patient")]
    who: Who = ""
    """Unused, but format 2 saved the patient here too."""

    def reward(self, table: DawnTable) -> Step[DawnTable]:
        if self.patient in table.characters and self.complication in table.treatable(self.patient):
            return ease(table, self.patient, self.complication)
        return Step(table, (Event("hint", "There is nothing left to heal.", about=(self.attack.who,)),))


@dataclass(frozen=True, kw_only=True)
class Heal(CharacterMove):
    """Step down a complication, your own or another's. Give a difficulty if the GM asks for a test first."""

    has_dice = True
    verb = "heal"
    title = "Heal"
    group = "recover"
    nobody = "Nobody in the scene has anyone to heal."

    who: Annotated[Actor, who_field(_healers, acts=True)] = ""
    patient: Annotated[
        Target,
        One(
            "Whom",
            lambda table, given: patients(table, given["who"]),
            noun="character",
            required=True,
            fill=lambda table, given: next(iter(patients(table, given["who"])), ""),
        ),
    ] = ""
    complication: Annotated[
        str,
        One(
            "Complication",
            lambda table, given: complication_options(table, given["patient"]),
            required=True,
            fill=lambda table, given: table.characters[given["patient"]].worst,
        ),
    ] = ""
    difficulty: Annotated[str, replace(DIFFICULTY, label="A test first, if the GM asks")] = ""
    traits: Annotated[tuple[str, ...], _if_tested(TRAITS)] = ()
    sfx: Annotated[tuple[str, ...], _if_tested(SFX)] = ()
    dice: Annotated[str, _if_tested(DICE)] = ""
    help: Annotated[tuple[str, ...], _if_tested(HELP)] = ()

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        whom = "their own" if self.who == self.patient else f"{self.patient}'s"
        tends = f"{self.who} tends {whom} {self.complication}."
        said = (*called_on(state, self.who), Event("action", tends, about=(self.who, self.patient)))
        if not self.difficulty:
            eased = ease(state, self.patient, self.complication)
            return Step(eased.state, (*said, *eased.events))
        own, gm = set_test(state, self, gm_side(self.difficulty, ()))
        test = HealingTest(
            attack=own.side,
            defence=gm,
            patient=self.patient,
            complication=self.complication,
        )
        return Step(own.table, (*said, *own.events), test)


def _hurt(table: DawnTable, given: Given) -> list[str]:
    return those(table, lambda sheet: sheet.complications)


@dataclass(frozen=True, kw_only=True)
class Rest(Move[DawnTable]):
    """Rest and food step down the largest complication of each who takes them."""

    verb = "rest"
    title = "Rest and eat"
    group = "recover"

    who: Annotated[
        tuple[Who, ...],
        Some(
            "Who",
            _hurt,
            noun="character",
            required=True,
            fill=lambda table, _: tuple(those(table, lambda sheet: sheet.party and sheet.complications)),
        ),
    ] = ()

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        require_peace(state)
        if not _hurt(state, {}):
            raise Illegal("Nobody has a complication to rest from.")

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        events = [Event("action", "There is time for rest and food.")]
        for who in self.who:
            eased = ease(state, who, state.characters[who].worst)
            state, events = eased.state, [*events, *eased.events]
        return Step(state, tuple(events))


def asset_pick(sheet: Character, asset: str) -> str:
    """An asset that shares a complication's name is told apart."""
    return f"{asset} (asset)" if asset in sheet.complications else asset


def _uses(table: DawnTable, who: str) -> list[Option]:
    """What an opportunity can be spent on."""
    sheet = sheet_of(table.characters, who)
    return complication_options(table, who) + [
        Option(asset_pick(sheet, name), name, die=die, group="Step up an asset")
        for name, die in assets(sheet).items()
        if die < LARGEST
    ]


def _spenders(table: DawnTable) -> list[str]:
    party = (name for name in everyone(table) if table.characters[name].party)
    return [name for name in party if _uses(table, name)] if table.opportunities else []


@dataclass(frozen=True, kw_only=True)
class SpendOpportunity(CharacterMove):
    """Spend one of the GM's banked 1s: step down a complication, or step up an asset for the scene."""

    verb = "opportunity"
    title = "Spend an opportunity"
    group = "recover"
    nobody = "That takes a banked opportunity, and a complication or an asset to spend it on."

    who: Annotated[Actor, who_field(_spenders, acts=True)] = ""
    on: Annotated[
        str,
        One(
            "On what",
            lambda table, given: _uses(table, given["who"]),
            noun="complication or asset",
            required=True,
            fill=lambda table, given: _uses(table, given["who"])[0].value,
        ),
    ] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        table, sheet = replace(state, opportunities=state.opportunities - 1), state.characters[self.who]
        spends = f"{self.who} spends an opportunity, which leaves {table.opportunities}."
        spent = (*called_on(state, self.who), Event("opportunity", spends))
        asset = next(option.label for option in _uses(state, self.who) if option.value == self.on)
        if not asset:
            eased = ease(table, self.who, self.on)
            return Step(eased.state, (*spent, *eased.events))
        steps = {**sheet.asset_steps, asset: sheet.asset_steps.get(asset, 0) + 1}
        said = f"{self.who}: {asset} is a d{step_up(assets(sheet)[asset])} for this scene."
        return Step(
            changed(table, self.who, asset_steps=steps), (*spent, Event("asset", said, about=(self.who,)))
        )
