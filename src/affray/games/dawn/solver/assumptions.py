"""What the solver and the simulator take for granted, and what on the table they leave out."""

from collections.abc import Iterator

from affray import words
from affray.games.dawn.moves import habits
from affray.games.dawn.moves.timed_tests import BuyBeats
from affray.games.dawn.pool import traits_rolled
from affray.games.dawn.rules import sfx
from affray.games.dawn.solver.transitions import Space
from affray.games.dawn.state import DawnTable
from affray.games.dawn.tactics import buys_time, fighters_of, standalone_sfx
from affray.kit.solving import Method, Policy

_BUYS: dict[Policy, str] = {
    "best": "does so when it raises the chance to win",
    "good": "does so when it looks best one roll ahead",
    "random": "picks at random among those that they can afford, and none",
}


def assumptions(table: DawnTable, policy: Policy) -> tuple[str, ...]:
    said = [*_rolls(table), "Each character has one complication, the largest held, and it takes every step."]
    said += _spending(table, policy)
    if not table.timed:
        if len(table.standing(party=False)) > 1 and policy != "simple":
            whom = "any opponent" if policy == "random" else "a chosen opponent"
            said.append(f"Each attack goes to {whom} still standing.")
        said.append("A draw is the last opponent and the last of the party going out together.")
    if left_out := ignored(table, minds_magic=policy == "simple" and bool(table.tactics)):
        said.append(f"On the table but left out: {'; '.join(left_out)}.")
    return tuple(said)


def _rolls(table: DawnTable) -> Iterator[str]:
    helps = "help" in table.tactics
    if table.timed:
        alone = "" if helps else ", and nobody helps or buys time"
        yield f"{table.timed.who} takes every test with the usual pool{alone}."
    else:
        unhelped = "" if helps else "unhelped, "
        yield f"The party attacks in listed order with their usual pools, {unhelped}skipping those who are out."
        yield f"Opponents follow a script. {' '.join(_script(table))}"
    if helps:
        most = min(table.rulings.helpers, habits.MOST_HELPERS)
        yield f"Each of the others in the scene may lend their usual die, up to {most} to a roll."
    if buys_time(table):
        yield f"Before each test the others may try to buy time, in listed order, at a {BuyBeats().difficulty} test."


def _script(table: DawnTable) -> Iterator[str]:
    strikes = "After each round, each strikes at whoever has the largest complication."
    yield strikes if "foes_attack" in table.tactics else "They only defend."
    spends = "A boss or a faction buys the first SFX that it can for each roll."
    yield spends if "foe_sfx" in table.tactics else "They use no SFX."
    if "opportunities" in table.tactics:
        yield "They leave out any die of their own whose 1s would give the players more than it gains."


def _spending(table: DawnTable, policy: Policy) -> Iterator[str]:
    if "opportunities" in table.tactics:
        yield "Before an attack or a test, opportunities may go to anyone's complication or to an asset in their pool."
    else:
        yield f"Opportunities stay unspent{'' if 'sfx' in table.tactics else ', and nobody heals'}."
    if "sfx" in table.tactics:
        yield (
            "A roll may have several SFX. Before an attack or a test, an SFX may step anyone's complication down, "
            "make its owner their one scene asset, or give them a first complication for CP that they lack. "
            "Nobody acts on a flaw or takes a limit. CP earned on a roll can be spent from the next."
        )
    else:
        buys = f", and {_BUYS[policy]}" if policy in _BUYS else ""
        yield (
            f"Before each roll the player may buy one SFX that doubles or steps up a die{buys}. "
            "CP earned on a roll can be spent from the next."
        )


def counted_so_far(space: Space, method: Method) -> tuple[str, ...]:
    tops = [f"{each.top} CP for {each.fighter.name}" for each in space.tracks if each.top is not None]
    tops += [words.count(space.bank, "opportunity", "opportunities")] if space.bank else []
    said = f"Play is best among plans that save up at most {words.series(tops)}. The error allows for any beyond that."
    return (said,) if tops and method == "bounded" else ()


def ignored(table: DawnTable, *, minds_magic: bool = False) -> tuple[str, ...]:
    party = [name for name in fighters_of(table) if not table.characters[name].out]
    foes = [] if table.timed else table.standing(party=False)
    left_out = []
    if table.opportunities and "opportunities" not in table.tactics:
        left_out.append(words.count(table.opportunities, "banked opportunity", "banked opportunities"))
    for name in (*party, *foes):
        sheet = table.characters[name]
        faction = table.characters.get(sheet.faction)
        if len(sheet.complications) > 1:
            left_out.append(f"the lesser complications of {name}")
        if sheet.readied or (faction and faction.readied):
            left_out.append(f"the SFX readied for {name}")
        if set(sheet.scene_assets) - set(traits_rolled(table, name)):
            left_out.append(f"the scene assets of {name}")
        if name in foes and sheet.usable_sfx and habits.spender(table, name) != name:
            left_out.append(f"the SFX of {name}")
        if conditional := [title for title, each in sheet.sfx.items() if each.condition]:
            left_out.append(f"{words.series(conditional)} of {name}, whose condition the table judges")
        if name in party and not minds_magic and _risks_exhaustion(table, name):
            left_out.append(f"the magical exhaustion that {name} risks")
    if table.timed and (helpers := [name for name in table.standing(party=True) if name not in party]):
        left_out += [] if "help" in table.tactics else [f"the time that {words.series(helpers)} could buy"]
    return tuple(left_out)


def _risks_exhaustion(table: DawnTable, who: str) -> bool:
    sheet = table.characters[who]
    used = {name for purchase in habits.purchases(table, who) for name in purchase.sfx}
    used |= {name for name in standalone_sfx(table, sheet) if sheet.sfx[name].effect != "create_asset"}
    return any(sfx.belongs_to(sheet.sfx[name]) in sheet.magical for name in used)
