from tests.support import run

BEFORE_SUPPER = """
# A quick roll with no sheet, and a test from one, with a hitch.
quick 3d6 easy
roll 5 4 2 / 3 3
test Osric easy
roll 9 1 4 3 / 2 1
choose Blistered hands
# The boss. The GM is left in the middle of naming a complication.
attack Wren Footnote
roll 12 7 3 / 2 3 4 5 6
attack Osric Wren's Lore
roll 2 2 2 2 2 / 7 2 2 2 2
quit
"""

AFTER_SUPPER = """
resume
choose Deafened
attack
roll 2 2 2 / 8 8 8 8
undo
end win
# Recovery, a late player, and a second fight against a mob made up on the spot.
opportunity Osric Blistered
rest
scene
foe Eels mob d4
fight Eels
join Tam d8 2d6
attack Tam
roll 8 6 2 / 2 2 2
attack
roll 9 8 2 / 2 2
attack
roll 9 8 2 2 / 2 2 2
session
"""


def test_a_whole_evening_at_the_terminal(campaigns):
    first = run("play", "dawn", typed=BEFORE_SUPPER).stdout
    assert "The Drowned Sexton loses a d8 and has 3d8 left." in first
    assert "Which complication of Osric takes the 2 steps?" in first

    second = run("play", "dawn", typed=AFTER_SUPPER).stdout
    assert second.index("Which complication of Osric") < second.index("Osric takes Deafened d8.")
    assert "Osric: Deafened steps down from d8 to d6." in second
    assert "The party wins the fight." in second

    (listing,) = campaigns.list()
    campaign = campaigns.open(listing.id)
    sheets = campaign.position.state.characters
    assert list(sheets) == ["Wren", "Osric", "The Drowned Sexton", "Tam"]
    assert [(sheets[name].cp, sheets[name].xp) for name in ("Wren", "Osric", "Tam")] == [(3, 1)] * 3
    undone = [
        entry.command["faces"] for entry in campaign.entries() if entry.undone and "faces" in entry.command
    ]
    assert undone == [[[2, 2, 2], [8, 8, 8, 8]]]
