"""Small tables for the tests, and a way to play them in a line."""

from affray.games.medievalien.rulings import Rulings
from tests.support import said

KNIGHTS = """
game = "medievalien"
party = [
  { name = "Ada", attributes = { Fervor = 3, Vigor = 2 }, weapons = { Sword = [0] } },
  { name = "Bors", attributes = { Fervor = 2, Vigor = 1 }, weapons = { Bow = [1, 2] } },
]
"""
HUNTING = f"""{KNIGHTS}
foes = [{{ name = "Moth", lethality = 2, attacks = ["Dust 0-1 #Choking", "Lance 2"], clues = ["Flame", "Salt"] }}]
"""
SHOWDOWN = f'{HUNTING}conflict = "showdown"\nclues = 2\n'


class Perverse(Rulings):
    """A house rule under which more dice are not always better."""

    def result_of_face(self, face):
        return {1: "clean", 2: "cost", 5: "cost"}.get(face, "failure")


def play(campaign, *lines):
    """Faces roll, ">word" chooses, ">" takes the default, and anything else is a move. Returns what was said."""
    events = []
    for line in lines:
        if line.startswith(">"):
            events += campaign.choose(line[1:] or None)
        else:
            events += campaign.roll(line) if line[0].isdigit() else campaign.do(line)
    return said(events)


def state(campaign):
    return campaign.position.state


def prompt(campaign):
    return campaign.waiting[max(campaign.waiting)]


def dice(campaign):
    return len(prompt(campaign).hands[0].dice)


def ratings(campaign, who):
    return tuple(state(campaign).knight(who).ratings.values())


def tags(campaign, who):
    return [tag.name for tag in state(campaign).knight(who).tags]


def acting(campaign):
    return next(knight["name"] for knight in campaign.board["knights"] if knight["acting"])
