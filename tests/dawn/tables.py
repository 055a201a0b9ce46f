"""Two characters, and a short way to play them."""

PARTY = """
[[party]]
name = "Ada"
attributes = { Agility = "d8", Intelligence = "d10", Strength = "d12" }
abilities = { Fire = "d8", Lore = "d8" }
assets = { Dagger = "d6" }
distinctions = ["Bold", "Vain"]
magical = ["Fire"]
limits = { Fire = "when soaked" }
pool = ["Agility", "Fire", "Dagger"]
sfx = [
  { name = "Twin", effect = "double", trait = "Fire" },
  { name = "Surge", effect = "step_up", trait = "Agility", source = "Lore" },
  { name = "Flourish", effect = "step_up_effect", source = "Bold" },
  { name = "Conjure", effect = "create_asset", source = "Fire" },
  { name = "Mend", effect = "step_down_complication", source = "Lore" },
  { name = "Preen", effect = "step_down", trait = "Agility", source = "Vain" },
  { name = "Overreach", effect = "take_complication", source = "Bold" },
  { name = "Gloat", effect = "flaw", source = "Vain" },
]

[[party]]
name = "Bo"
pool = "3d6"
"""
PEACE = 'game = "dawn"\n' + PARTY


def fight(foe='pool = "3d6"'):
    return f'game = "dawn"\nconflict = "fight"\n{PARTY}\n[[foes]]\nname = "Wolf"\n{foe}'


def timed(beats, *tests):
    return f'game = "dawn"\nconflict = "timed"\nbeats = {beats}\ntests = {list(tests)}\n{PARTY}'


def sheet(campaign, name):
    return campaign.position.state.characters[name]


def hands(campaign):
    return [hand.dice for hand in campaign.waiting[max(campaign.waiting)].hands]


def play(campaign, line, *faces):
    """Make a move, roll these faces if it calls for dice, and leave every choice at its default."""
    events = campaign.do(line)
    while campaign.waiting:
        rolls = hasattr(campaign.waiting[max(campaign.waiting)], "hands")
        events += campaign.roll(*faces) if rolls else campaign.choose()
    return events


def cited(events):
    return [ruling for event in events for ruling in event.rulings]
