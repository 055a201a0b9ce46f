from tests.support import run

BEFORE_SUPPER = """
# A quick roll, with real dice and a Misfortune.
task Maud Saavy 1 "Read the milestone"
roll 5 1 3
choose The map is upside down
# The first list. The second task's Trade is left half-way.
next
roll 6 5 2 2 3 4
next
roll 2 3 4 6
quit
"""

AFTER_SUPPER = """
resume
choose 1 2
roll 5 5
next
roll 2 2 2 2 2 2
undo
next
roll 6 6 2 3 4 4
# A night's rest, a late player, and a second list made up on the spot.
edit Maud disadvantages=""
join "Drummer Wren" "Dexterity 4, Saavy 2"
plan Wren Dexterity 3 "Slip past the pickets"
next
roll 5 2 3 4
"""


def test_a_whole_evening_at_the_terminal(campaigns):
    first = run("play", "donjons", typed=BEFORE_SUPPER).stdout
    assert "Misfortune: The map is upside down" in first
    assert "Which dice does the Trade reroll?" in first

    second = run("play", "donjons", typed=AFTER_SUPPER).stdout
    assert second.index("Which dice does the Trade reroll?") < second.index("The Trade rerolls 2 dice")
    assert "The party is through: 3 of 3 passed." in second
    assert "The party falls short: 0 of 1 passed." in second

    (listing,) = campaigns.list()
    campaign = campaigns.open(listing.id)
    sheets = campaign.position.state.characters
    assert list(sheets) == ["Sergeant Maud", "Rifleman Tobit", "Drummer Wren"]
    assert sheets["Sergeant Maud"].disadvantages == ()
    assert campaign.outcome == "lose"
    undone = [
        entry.command["faces"] for entry in campaign.entries() if entry.undone and entry.kind == "answer"
    ]
    assert undone == [[[2] * 6]]
