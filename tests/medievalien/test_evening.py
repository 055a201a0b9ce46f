from tests.support import run

BEFORE_SUPPER = """
# A quick roll, and then the first Clue. Supper comes while the GM is choosing it.
quick 2 "Does the ferryman wake?"
roll 2 3
next Pike clue
choose accept
roll 5 2 1 4
choose 5
choose Vigor
choose Mud to the waist
quit
"""

AFTER_SUPPER = """
resume
choose 3
# An improvised opponent, and a bad roll taken back.
foe "Hollow miller"
combat
attack Aymer
roll 1 2 3
undo
attack Aymer
roll 6 6 2
# Recovery, a late player, and a search that teaches the Xeno.
lull
join "Dame Joan" "Fervor 3, Vigor 3, Wits 1" weapons="Lance 0-1"
clue Joan Wits accepted
roll 2 1
choose Struck dumb
choose Where the knights sleep
tend
lull
lull
lull
# The last Seal is broken.
ambush Root
defend Aymer advantage=3
roll 6
defend Hawise advantage=3
roll 6
defend Pike advantage=3
roll 1
choose
defend Joan advantage=3
roll 6
auto all
"""


def test_a_whole_evening_at_the_terminal_from_the_first_clue_to_a_surprise_attack(campaigns):
    first = run("play", "medievalien-hunt", typed=BEFORE_SUPPER).stdout
    assert "Pike is #MudToTheWaist, beside Vigor." in first
    assert "Give the Clue" in first

    second = run("play", "medievalien-hunt", "--seed", 1, typed=AFTER_SUPPER).stdout
    beats = (
        "Give the Clue",
        "Written in the Liber Monstrorum: Salt makes it let go.",
        "Sir Aymer defeats Hollow miller.",
        "Dame Joan is KO",
        "The Xeno learns: Where the knights sleep",
        "Sir Aymer tends Dame Joan",
        "The last Seal breaks.",
        "Surprise Attack!",
        "It takes 9 Hits.",
        "strikes Pike with Root and Drown, which inflicts #LungsOfMud.",
        "The Surprise Attack is spent.",
    )
    places = [second.index(beat) for beat in beats]
    assert places == sorted(places)

    (listing,) = campaigns.list()
    campaign = campaigns.open(listing.id)
    assert campaign.outcome in ("win", "lose")
    assert [
        entry.command["faces"] for entry in campaign.entries() if entry.undone and entry.kind == "answer"
    ] == [[[1, 2, 3]]]
