"""Building a pool: traits, plain dice, SFX, a die from each helper, and the other side's complications."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from affray import words
from affray.dice.pools import show_pool
from affray.errors import Illegal
from affray.games.dawn.moves import paying
from affray.games.dawn.moves.who import called_on, for_the_gm, sits_out
from affray.games.dawn.moves.writing import require_sound_pool
from affray.games.dawn.pool import lendable, own_side, traits_rolled, usual_dice, with_dice
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.contest import Contest, Side
from affray.games.dawn.sheet import Character, trait_options
from affray.games.dawn.state import DawnTable, changed
from affray.games.dawn.telling import explain_pool
from affray.kit.events import Event
from affray.kit.params import Given, Pool, Some
from affray.kit.prompts import Option
from affray.kit.rulings import leaned_on
from affray.kit.state import sheet_of


@dataclass(frozen=True)
class Gathered:
    """A pool, and the table once its SFX are paid for."""

    table: DawnTable
    side: Side
    events: tuple[Event, ...]


def help_pick(helper: str, trait: str) -> str:
    return f"{helper}'s {trait}"


def help_options(table: DawnTable, who: str) -> list[Option]:
    party = sheet_of(table.characters, who).party
    options = (
        Option(help_pick(helper, name), name, die=die, group=helper, owner=helper)
        for helper, sheet in table.characters.items()
        if helper != who and sheet.party == party and sheet.can_roll and table.rulings.helpers
        for name, die in lendable(sheet).items()
    )
    apart = {name for name in table.characters if sits_out(table, name) and not sits_out(table, who)}
    return [for_the_gm(each) if each.owner in apart else each for each in options]


def _sfx_picks(table: DawnTable, who: str) -> dict[str, tuple[str, str]]:
    """Each SFX at hand under its own name, and under another for each trait that it may choose."""
    picks: dict[str, tuple[str, str]] = {}
    for name, (payer, each) in table.sfx_at_hand(who).items():
        choices = table.characters[payer].choices(each) if each.one_of else []
        picks |= {name: (name, ""), **{f"{trait} by {name}": (name, trait) for trait in choices}}
    return picks


def sfx_options(
    table: DawnTable, who: str, traits: Sequence[str], *, effect_die: bool = True
) -> list[Option]:
    """Where several of these `traits` would do, an SFX is offered for each. By its name alone it takes the largest."""
    effects, at_hand = sfx.ON_A_ROLL if effect_die else sfx.ON_A_DIE, table.sfx_at_hand(who)
    picks = {pick: meant for pick, meant in _sfx_picks(table, who).items() if meant[1] in ("", *traits)}
    ways = Counter(name for name, _ in picks.values())
    return [
        paying.sfx_option(pick, replace(at_hand[name][1], trait=trait))
        if trait
        else paying.sfx_option(name, at_hand[name][1])
        for pick, (name, trait) in picks.items()
        if at_hand[name][1].effect in effects and (not trait or ways[name] > 2)
    ]


def _sheet(table: DawnTable, given: Given) -> Character:
    return sheet_of(table.characters, given["who"])


TRAITS = Some(
    "Traits",
    lambda table, given: trait_options(_sheet(table, given)),
    noun="trait",
    fill=lambda table, given: traits_rolled(table, given["who"]),
)
DICE = Pool("Plain dice", fill=lambda table, given: show_pool(usual_dice(_sheet(table, given))), more=True)
SFX = Some("SFX", lambda table, given: sfx_options(table, given["who"], given["traits"]), noun="SFX")
HELP = Some(
    "Help, one die from each",
    lambda table, given: help_options(table, given["who"]),
    noun="helper's die",
    helpers=True,
    more=True,
)
AGAINST = Pool("More dice against, from the scene", gm=True, more=True, after="difficulty")


def gather(
    table: DawnTable,
    who: str,
    traits: Sequence[str],
    plain: Sequence[int],
    bought: Sequence[str] = (),
    helped: Sequence[str] = (),
    *,
    effect_die: bool = True,
) -> Gathered:
    sheet = sheet_of(table.characters, who)
    require_sound_pool(sheet, traits, len(plain) + len(helped))
    side = own_side(who, sheet, traits, plain)
    if not side.dice:
        raise Illegal(f"{who} has no dice in this pool. Pick some traits, or add plain dice.")
    table, side, events = _with_readied(table, side, effect_die)
    at_hand, picks = (table.sfx_at_hand(who), _sfx_picks(table, who)) if bought else ({}, {})
    for name, trait in (picks[pick] for pick in bought):
        if name not in at_hand:
            raise Illegal(f"{name} changes one die of a roll. Keep one.")
        payer, each = at_hand.pop(name)
        each = replace(each, trait=trait or each.trait)
        armed = table.characters[payer].applied(side, each)
        if armed is None:
            small = ", below d12" if each.effect == "step_up" else ""
            raise Illegal(
                f"{name} needs {paying.aim(each) or 'a die'} in the pool{small}. Add it, or leave the SFX out."
            )
        paid = paying.pay(table, payer, name, trait)
        table, side, events = paid.state, armed, (*events, *paid.events)
    offered = {option.value: option for option in help_options(table, who)} if helped else {}
    lent = [offered[pick] for pick in helped]
    events += called_on(table, *(each.owner for each in lent if each.secret))
    return Gathered(table, with_dice(side, _help(table, lent)), events)


def _with_readied(
    table: DawnTable, side: Side, effect_die: bool
) -> tuple[DawnTable, Side, tuple[Event, ...]]:
    """Use up the SFX that were paid for ahead, a faction's on its mob. One that cannot act here keeps."""
    events = []
    for holder in dict.fromkeys((side.who, table.characters[side.who].faction)):
        sheet = table.characters.get(holder)
        for name in sheet.readied if sheet else ():
            each = table.characters[holder].sfx.get(name)
            fits = each and each.effect in (sfx.ON_A_ROLL if effect_die else sfx.ON_A_DIE)
            if each and fits and (armed := table.characters[holder].applied(side, each)):
                left = tuple(other for other in table.characters[holder].readied if other != name)
                table, side = changed(table, holder, readied=left), armed
                events.append(Event("sfx", f"{name} takes effect for {side.who}.", about=(holder, side.who)))
    return table, side, tuple(events)


def _help(table: DawnTable, lent: Sequence[Option]) -> list[tuple[str, int]]:
    helpers = [each.owner for each in lent]
    for helper in helpers:
        if helpers.count(helper) > 1:
            raise Illegal(f"A helper adds one die, and {helper} has {helpers.count(helper)} here. Keep one.")
    if len(helpers) > table.rulings.helpers:
        most = words.count(table.rulings.helpers, "character")
        raise Illegal(f"At this table, at most {most} can help one roll. Leave some help out.")
    # The name of a hidden helper's trait is a secret of its own.
    return [("help" if table.characters[each.owner].hidden else each.value, each.die) for each in lent]


def facing(table: DawnTable, side: Side, other: str, contest: Contest) -> tuple[Side, Event]:
    """The pool with the dice that the complications of `other` give it, and what it then holds."""
    sheet = table.characters[other]
    held = table.rulings.rolled_against(sheet.complications, contest)
    side = with_dice(
        side, [("a complication" if sheet.hidden else f"{other}'s {n}", die) for n, die in held.items()]
    )
    rulings = ["complications_in_tests"] if sheet.complications and contest != "opposed" else []
    if held and len(sheet.complications) > 1:
        rulings.append("complication_dice")
    return side, explain_pool(side, leaned_on(table.rulings, *rulings))
