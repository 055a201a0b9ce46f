"""What the solver and the simulator take for granted, and what on the table they leave out."""

from affray import words
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.traits import usual_traits
from affray.games.dawn.solver.model import fighters_of
from affray.games.dawn.state import Table
from affray.games.dawn.tactics import purchases
from affray.kit.solving import Policy

_BUYS: dict[Policy, str] = {
    "best": "does so when it raises the chance to win",
    "simple": "buys the first on the sheet that they can afford",
    "random": "picks at random among those that they can afford, and none",
}


def assumptions(table: Table, policy: Policy) -> tuple[str, ...]:
    if table.timed:
        order = f"{table.timed.who} takes every test with the usual pool, and nobody helps or buys time."
    else:
        order = (
            "The party attacks in listed order with their usual pools, unhelped, skipping those who are out. "
            "Opponents only defend, and use no SFX."
        )
    said = [
        order,
        "Each character has one complication, the largest held, and it takes every step.",
        "Opportunities stay unspent, and nobody heals.",
        f"Before each roll the player may buy one SFX that doubles or steps up a die, and {_BUYS[policy]}. "
        "CP earned on a roll can be spent from the next.",
    ]
    if not table.timed:
        if len(table.standing(party=False)) > 1:
            whom = "any opponent" if policy == "random" else "the first opponent"
            said.append(f"Each attack goes to {whom} still standing.")
        said.append("A draw is the last opponent and the last of the party going out together.")
    if left_out := ignored(table):
        said.append(f"On the table but left out: {'; '.join(left_out)}.")
    return tuple(said)


def ignored(table: Table) -> tuple[str, ...]:
    party = [name for name in fighters_of(table) if not table.characters[name].out]
    foes = [] if table.timed else table.standing(party=False)
    left_out = []
    if table.opportunities:
        left_out.append(words.count(table.opportunities, "banked opportunity", "banked opportunities"))
    for name in (*party, *foes):
        sheet = table.characters[name]
        faction = table.characters.get(sheet.faction)
        if len(sheet.complications) > 1:
            left_out.append(f"the lesser complications of {name}")
        if sheet.readied or (faction and faction.readied):
            left_out.append(f"the SFX readied for {name}")
        if set(sheet.scene_assets) - set(usual_traits(sheet)):
            left_out.append(f"the scene assets of {name}")
        if name in foes and sfx.usable(sheet):
            left_out.append(f"the SFX of {name}")
        if name in party and any(
            sfx.belongs_to(sheet.sfx[each]) in sheet.magical for each in purchases(name, sheet)
        ):
            left_out.append(f"the magical exhaustion that {name} risks")
    if table.timed and (helpers := [name for name in table.standing(party=True) if name not in party]):
        left_out.append(f"the time that {words.series(helpers)} could buy")
    return tuple(left_out)
