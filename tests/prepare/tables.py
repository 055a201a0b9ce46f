"""For each game, a party that is not the example's and has seen some play, and an encounter to put before it."""

import affray
from affray.scenarios.encounters import opposition_of
from affray.scenarios.scenario import check

PARTIES = {
    "dawn": """
        rulings = { hitch_steps = "once" }
        party = [
          { name = "René", pool = "d10 d8 d6", cp = 1, complications = { Winded = "d8" } },
          { name = "Mags", pool = "2d8 d6", cp = 0 },
          { name = "Tam", pool = "d8 2d6", cp = 0 },
        ]""",
    "dragons": """
        rulings = { edition = "power" }
        party = [
          { name = "René", spheres = { Soma = 6 } },
          { name = "Mags", spheres = { Soma = 4 } },
        ]""",
    "donjons": """
        rulings = { advantage = "face" }
        party = [
          { name = "René", attributes = { Dexterity = 3, Saavy = 2, Thews = 4 } },
          { name = "Mags", attributes = { Dexterity = 4, Saavy = 4, Thews = 2 }, trades = { Gunsmith = 1 } },
        ]""",
    "medievalien": """
        rulings = { critical_hits = 2 }
        liber = ["It fears salt.", "It sleeps at noon.", "It counts its steps."]
        seals_broken = 2
        party = [
          { name = "René", attributes = { Fervor = 2, Vigor = 3, Wits = 2 }, fatigue = { Vigor = 1 } },
          { name = "Mags", attributes = { Fervor = 3, Vigor = 2, Wits = 2 } },
          { name = "Tam", attributes = { Fervor = 2, Vigor = 2, Wits = 2 } },
        ]""",
}
ENCOUNTERS = {
    "dawn": 'conflict = "fight"\nfoes = [{ name = "Eels", kind = "mob", dice = "3d8" }]',
    "dragons": 'conflict = "physical"\nfoes = [{ name = "Eel", spheres = { Soma = 7 } }]',
    "donjons": 'conflict = "tasks"\ntasks = [{ who = "Mags", attribute = "Saavy", level = 2, advantage = 1 }]',
    "medievalien": 'conflict = "showdown"\nfoes = [{ name = "The Gloam", lethality = 4 }]',
}


def party_text(game):
    return f'game = "{game}"\n{PARTIES[game]}'


def encounter_text(game):
    return f'game = "{game}"\ntitle = "Under the weir"\n{ENCOUNTERS[game]}'


def encounter(game):
    return affray.loads(encounter_text(game))


def borrowed(example, campaign):
    return check(opposition_of(affray.load(example), campaign.position), example)


def odds(subject, **options):
    return affray.solve(subject, **options).outcomes
