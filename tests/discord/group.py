"""A remote group plays a whole fight by the newest message. As a module, this prints its channel:

python -m tests.discord.group medievalien [SEED]
"""

import sys
import tempfile
from collections import Counter
from unittest.mock import patch

from affray.dice.sources import Dice
from tests.discord.club import Club

PLAYERS = ("Ann", "Bo", "Cy", "Di")


def _party(sheet):
    return "".join(f'[[party]]\nname = "{name}"\n{sheet}\n' for name in ("Aude", "Bors", "Cade", "Dree"))


FIGHTS = {
    "dawn": """conflict = "fight"
        tactics = "full"
        foes = [{ name = "Captain Vey", pool = "d10 2d8 d6" }, { name = "Crew", kind = "mob", dice = "4d6" }]
        """
    + _party("""attributes = { Agility = "d8", Strength = "d10" }
        abilities = { Brawling = "d8" }
        distinctions = ["Old soldier"]
        pool = ["Strength", "Brawling", "Old soldier"]"""),
    "dragons": """conflict = "physical"
        foes = [{ name = "Old Korrow", spheres = { Soma = 150, Sophia = 60, Pneuma = 60 } }]
        """
    + _party("spheres = { Soma = 55, Sophia = 45, Pneuma = 50 }"),
    "donjons": """conflict = "tasks"
        tasks = [
          { who = "Aude", deed = "Haul the limber", attribute = "Thews", level = 1 },
          { who = "Bors", deed = "Refit the locks", attribute = "Saavy", level = 1, trade = "Gunsmith" },
          { who = "Cade", deed = "Climb the mill", attribute = "Dexterity", level = 1 },
          { who = "Dree", deed = "Shoot the thing", attribute = "Dexterity", level = 1 },
        ]
        """
    + _party("attributes = { Dexterity = 6, Saavy = 6, Thews = 6 }\ntrades = { Gunsmith = 2 }"),
    "medievalien": """conflict = "showdown"
        clues = 5
        foes = [{ name = "Gloam", lethality = 6, attacks = ["Lash 0-1 #Cut", "Swallow 0 #HalfEaten"] }]
        """
    + _party("attributes = { Fervor = 2, Vigor = 3, Wits = 2 }\nweapons = { Spear = [0, 1] }"),
}


class Group:
    """Whoever is waited for taps the green button, or else Play, and takes what their form suggests."""

    def __init__(self, club, game, players=4):
        """A `game` with no fight here is played from its example."""
        self.club, self.taps, self.gm = club, Counter(), club.member("Gwen")
        file = ("fight.toml", f'game = "{game}"\n{FIGHTS.get(game)}'.encode())
        self.gm.slash(
            "table start", mentions=True, **({"file": file} if game in FIGHTS else {"example": game})
        )
        self.players = [club.member(name) for name in PLAYERS[:players]]
        for player in self.players:
            player.tap(club.board, "Take ")
        self._people = {each.actor.id: each for each in (self.gm, *self.players)}
        self._before = len(club.env.http_requests)

    def fight(self):
        while self.club.announcer.table.waited:
            assert self.taps.total() < 200
            self.go_on()
        return self

    def go_on(self):
        """Until the table has moved, and has nothing more to ask of them in private."""
        person = self._people[self.club.announcer.table.waited[0].user]
        shown, revision = self.club.board, self.club.campaign.revision
        while shown and (self.club.campaign.revision == revision or shown.green):
            self.taps[person] += 1
            if shown.green and shown.buttons[shown.green]["disabled"]:
                name = next(name for name in shown.menus if f"Still needed: {name}" in shown)
                shown = person.pick(shown, name, shown.menus[name]["options"][0]["label"])
            else:
                shown = person.tap(shown, shown.green or "Play")

    def posts(self):
        return len(self.club.sent("POST", self._before))

    def rolls(self):
        return {each.exchange for each in self.club.campaign.entries() if "faces" in each.command}

    def __str__(self):
        return (
            f"{len(self.rolls())} exchanges, {self.taps.total()} taps ({self.taps[self.gm]} the GM's), "
            f"{self.posts()} posts, {len(self.club.sent('PATCH', self._before))} edits, "
            f"{len(self.club.messages())} messages in the channel, {self.club.mentions(self.gm)} mentions of the GM"
        )


if __name__ == "__main__":
    dice = Dice(int(sys.argv[2]) if sys.argv[2:] else 1)
    with (
        tempfile.TemporaryDirectory() as data,
        patch("affray.campaign.campaign.Dice", lambda seed: dice),
        Club(data) as club,
    ):
        group = Group(club, sys.argv[1]).fight()
        print(*club.messages(), group, sep=f"\n{'-' * 80}\n")
