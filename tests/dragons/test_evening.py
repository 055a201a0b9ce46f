from tests.support import run

BEFORE_SUPPER = """
# The duel at the pass. An Alter Situation is left half-way.
quick 2 40 50
roll 6 1
assault "She drops out of the cloud"
roll 6 6 6
assault 2
roll 1 1
undo
alter 2 "She calls down the hail"
roll 6 6
choose drain
quit
"""

AFTER_SUPPER = """
resume
choose Maugrim
choose twice
finisher
roll 6 6 5
# A rest, a roll from the sheet, an improvised opponent and a second conflict with a late player.
recover
challenge Ysolde Sophia "Weather Lore"
roll 4 2 2
foe "Toll clerk" 12 defeat="Stamps the papers"
start social
join Pip "Pneuma 60"
finisher "He recites the by-laws"
roll 6 5 1
"""


def test_a_whole_evening_at_the_terminal(campaigns):
    first = run("play", "dragons", typed=BEFORE_SUPPER).stdout
    assert "Maugrim loses 18 Energy: 54 to 36." in first
    assert "Drain Energy: who?" in first

    second = run("play", "dragons", typed=AFTER_SUPPER).stdout
    assert second.index("Drain Energy: who?") < second.index("Maugrim loses 24 Energy: 36 to 12.")
    assert "Maugrim is defeated: The pass is free for ever." in second
    assert "Technique 81 against 50" in second
    assert "Toll clerk is defeated: Stamps the papers." in second
    assert second.count("The party wins.") == 2

    (listing,) = campaigns.list()
    campaign = campaigns.open(listing.id)
    assert list(campaign.position.state.characters) == ["Ysolde", "Maugrim", "Toll clerk", "Pip"]
    assert campaign.outcome == "win"
    undone = [
        entry.command["faces"] for entry in campaign.entries() if entry.undone and entry.kind == "answer"
    ]
    assert undone == [[[1, 1]]]
