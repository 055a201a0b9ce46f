"""The moves that carry a conflict on under the table's tactics."""

from collections.abc import Iterator
from dataclasses import replace

from affray.games.dawn.moves import habits
from affray.games.dawn.moves.opposed import Attack, Strike
from affray.games.dawn.moves.recovery import SpendOpportunity, asset_pick
from affray.games.dawn.moves.sfx_use import UseSfx
from affray.games.dawn.moves.timed_tests import BuyBeats, NextTest
from affray.games.dawn.pool import traits_rolled
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.conflicts import timed_outcome
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.sheet import Character, assets
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import acting, strikers, up_next
from affray.kit.moves import Move
from affray.kit.tactics import Tactic

TACTICS = (
    Tactic(
        "help",
        "each of the others may lend a die to a roll, and buy beats in a timed test",
        ("helpers", "beats_bought"),
    ),
    Tactic("opportunities", "banked opportunities are spent before a roll, on a complication or an asset"),
    Tactic(
        "sfx",
        "the party uses every SFX that changes a roll or a number, and several on one roll",
    ),
    Tactic(
        "foe_sfx", "a boss or a faction spends its CP against the party", foes=True, title="opponents' SFX"
    ),
    Tactic(
        "foes_attack",
        "after each round, each opponent strikes at whoever is worst off",
        foes=True,
        title="opponents' attacks",
    ),
)
MOST_ASSETS = 2
"""Opportunities go to so many assets of one pool."""

Preparation = SpendOpportunity | UseSfx


def buys_time(table: DawnTable) -> bool:
    return bool(table.timed and "help" in table.tactics and table.rulings.beats_bought)


def fighters_of(table: DawnTable) -> list[str]:
    """Those who roll in this conflict, in their order. In a timed test the others buy time before each test."""
    party = table.side(party=True)
    if timed := table.timed:
        return [*(name for name in party if name != timed.who and buys_time(table)), timed.who]
    return party


def buyers(table: DawnTable) -> list[str]:
    """Those who may still buy time before the next test. They have their chance in listed order."""
    others = fighters_of(table)[:-1]
    tried = [place for place, name in enumerate(others) if table.timed and name in table.timed.tried]
    return [name for name in others[max(tried, default=-1) + 1 :] if table.characters[name].can_roll]


def steppable(table: DawnTable, who: str) -> list[str]:
    """The assets in a character's pool that an opportunity would step up."""
    held = assets(table.characters[who])
    rolled = [name for name in traits_rolled(table, who) if name in held][:MOST_ASSETS]
    return [name for name in rolled if held[name] < LARGEST] if "opportunities" in table.tactics else []


def standalone_sfx(table: DawnTable, sheet: Character) -> list[str]:
    """Those that change a number outside a roll. What a flaw costs is in the story, so it is never counted on."""
    effects = (
        ("create_asset", "step_down_complication", "take_complication") if "sfx" in table.tactics else ()
    )
    return [
        name
        for name, each in sheet.sfx.items()
        if each.effect in effects and sfx.belongs_to(each) not in sheet.shut_down and not each.condition
    ]


def dearest(sheet: Character) -> int:
    return max((each.cost for each in sheet.sfx.values() if each.effect not in sfx.PAYING), default=0)


def preparations(table: DawnTable) -> Iterator[Preparation]:
    """What the party can do before a roll."""
    sheets = {name: table.characters[name] for name in fighters_of(table) if not table.characters[name].out}
    hurt = {name: sheet.worst for name, sheet in sheets.items() if sheet.complications}
    for who, sheet in sheets.items():
        if table.opportunities and "opportunities" in table.tactics:
            if who in hurt:
                yield SpendOpportunity(who=who, on=hurt[who])
            yield from (
                SpendOpportunity(who=who, on=asset_pick(sheet, name)) for name in steppable(table, who)
            )
        for name in filter(sheet.usable_sfx.__contains__, standalone_sfx(table, sheet)):
            effect = sheet.sfx[name].effect
            if effect == "step_down_complication":
                yield from (UseSfx(who=who, sfx=name, on=on, complication=held) for on, held in hurt.items())
            elif effect == "create_asset" and not sheet.scene_assets:
                yield UseSfx(who=who, sfx=name, on=who)
            elif effect == "take_complication" and who not in hurt and sheet.cp < dearest(sheet):
                yield UseSfx(who=who, sfx=name)


def roll_move(table: DawnTable, who: str, target: str, way: habits.Way) -> Move[DawnTable]:
    if table.timed is None:
        return Attack(who=who, target=target, sfx=way.purchase.sfx, help=way.help)
    kind = NextTest if who == table.timed.who else BuyBeats
    return kind(who=who, sfx=way.purchase.sfx, help=way.help)


def strike(table: DawnTable, foe: str) -> Strike:
    return Strike(who=foe, target=habits.worst_off(table), sfx=habits.foe_purchase(table, foe).sfx)


def rolls(table: DawnTable) -> list[tuple[str, str, habits.Way]]:
    """Who of the party may roll now, against whom, and how."""
    who, timed = up_next(table), table.live_timed
    rollers, targets = ([who, *buyers(table)], [""]) if timed else ([who], table.standing(party=False))
    open_to = {name: habits.ways(table, name) for name in rollers}
    return [(name, target, way) for name in rollers for target in targets for way in open_to[name]]


def has_a_turn(table: DawnTable) -> bool:
    """Whether a conflict goes on. One that is decided stays open while the GM names a complication."""
    sheet, timed = table.characters.get(up_next(table)), table.live_timed
    if sheet and timed:
        return not timed_outcome(len(timed.tests) - timed.done, timed.beats, not sheet.can_roll)
    return bool(sheet and table.standing(party=False))


def candidates(table: DawnTable) -> list[Move[DawnTable]]:
    if not has_a_turn(table):
        return []
    if acting(table) != up_next(table):
        return [strike(table, acting(table))]
    return [*(roll_move(table, *each) for each in rolls(table)), *preparations(table)]


def without_idle_counts(table: DawnTable) -> DawnTable:
    """The table with those numbers blanked that no move under its tactics draws on."""

    def blanked(sheet: Character) -> Character:
        magic = {name: min(uses, sfx.EXHAUSTED_AT - 1) for name, uses in sheet.magic_used.items()}
        return replace(sheet, cp=sheet.cp if sheet.sfx else 0, magic_used=magic)

    waiting = tuple(strikers(table)) if "foes_attack" in table.tactics else ()
    return replace(
        table,
        characters={name: blanked(sheet) for name, sheet in table.characters.items()},
        opportunities=table.opportunities if "opportunities" in table.tactics else 0,
        fight=table.fight and replace(table.fight, turn=up_next(table), to_strike=waiting),
    )
