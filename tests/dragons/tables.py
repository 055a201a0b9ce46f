"""Small tables to play on, and ways to look at them."""

import json

from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.initiative import initiative

# The author's example: 55 + 45 against 50 + 20.
DUEL = """
game = "dragons"
conflict = "physical"

[[party]]
name = "Red"
spheres = { Soma = 55, Sophia = 40, Pneuma = 30 }
lifepaths = { Warmaster = 45, Sage = 5 }
skills = { "Combat Training" = "Warmaster", Lore = "Sage" }
attack = "Combat Training"
defence = "Combat Training"
sources = ["Suspire of Fire"]
defeat = "Driven off"

[[foes]]
name = "Blue"
spheres = { Soma = 50, Sophia = 60, Pneuma = 50 }
lifepaths = { Skydancer = 20 }
skills = { Aerobatics = "Skydancer" }
attack = "Aerobatics"
defence = "Aerobatics"
defeat = "Captured"
"""


def sheet(group, name, soma, *modifiers, **keys):
    """A sheet in TOML. A modifier is a dict."""
    tables = ("{" + ", ".join(f"{k} = {json.dumps(v)}" for k, v in each.items()) + "}" for each in modifiers)
    lines = [f"[[{group}]]", f'name = "{name}"', f"spheres = {{ Soma = {soma} }}"]
    lines += [f"modifiers = [{', '.join(tables)}]", *(f"{k} = {json.dumps(v)}" for k, v in keys.items())]
    return "\n".join(lines) + "\n"


def fight(*sheets):
    return 'game = "dragons"\nconflict = "physical"\n' + "".join(sheets)


def energies(campaign, pool="physical"):
    return [energy_of(each, pool) for each in campaign.position.state.characters.values()]


def actor(campaign, name="physical"):
    table = campaign.position.state
    return initiative(table, table.conflicts[name])


def set_energy(campaign, **wanted):
    for who, energy in wanted.items():
        campaign.do(f'overrule "{who} energy physical" {energy}')


def act(campaign, line, faces):
    return campaign.do(line) + campaign.roll(faces)


def terms(campaign, line):
    """How the odds describe a move, which is then taken back."""
    campaign.do(line)
    odds = campaign.odds()
    campaign.undo()
    return f"{odds.title}. {odds.note}"
