"""A teller's words belong to the exchange that they tell of."""

import pytest

import affray
from affray.campaign.commands import Make, Narrate, ThrowDice
from affray.campaign.seats import ONLOOKER, Seat
from affray.engine.lines import parse_line
from affray.errors import Illegal, Missing

ANN = Seat("ann", "player", "Ann", ("Wren",))


def public(campaign):
    seen = filter(None, (entry.seen_by(ONLOOKER) for entry in campaign.entries()))
    return " ".join(event["text"] for entry in seen for event in entry["events"])


def test_words_are_signed_in_the_recap_and_undone_with_their_exchange(campaigns):
    campaign = campaigns.start(affray.load("dawn"))
    campaign.submit(Make("attack", {"who": "Wren"}, narration="She *leaps*."), ANN)
    campaign.submit(ThrowDice(2, ["10 8 8"], narration="And lands."), ANN)
    campaign.submit(Make("note", {"text": "It rains."}), ANN)
    campaign.submit(Narrate(2, narration="It reels."))
    lines = campaigns.import_(campaign.export()).recap(players=True).splitlines()
    assert {"  - *Ann:* She \\*leaps\\*.", "  - *Ann:* And lands."} <= set(lines)
    assert any(line.startswith("- *Ann:* It rains.") for line in lines)

    campaign.undo()
    assert "~~*Ann:* It rains.~~" in campaign.recap() and "~~*GM:*" not in campaign.recap()
    campaign.undo()
    assert "~~*GM:* It reels.~~" in campaign.recap()
    with pytest.raises(Illegal, match="undone"):
        campaign.submit(Narrate(2, narration="Too late."), ANN)
    with pytest.raises(Missing):
        campaign.submit(Narrate(narration=" "), ANN)


def test_words_do_not_stand_in_the_way_of_an_earlier_undo(campaigns):
    campaign = campaigns.start(affray.load("dawn"))
    campaign.do("overrule opportunities 3")
    campaign.submit(Make("rename", {"who": "Osric", "to": "Oz"}, narration="He shrugs."))
    campaign.undo(2)
    assert "  - *GM:* He shrugs.\n" in campaign.recap()


def test_words_are_as_secret_as_their_exchange(campaigns):
    campaign = campaigns.start(affray.load("dawn"))
    campaign.do("note A bell.")
    campaign.submit(Make("foe", {"name": "Abbot", "dice": "3d8"}, True, narration="Her father."))
    hiding = campaign.submit(Make("hide", {"who": "The Drowned Sexton"}, narration="Under the stairs."))[
        0
    ].exchange
    refusals = set()
    for number in (3, hiding, 99):
        with pytest.raises(Illegal) as refused:
            campaign.submit(Narrate(number, narration="A guess."), ANN)
        refusals.add(str(refused.value))
    campaign.submit(Narrate(2, narration="The Abbot stirs."))
    assert campaign.submit(Narrate(narration="Is it the Abbot?"), ANN)[0].exchange == 2
    said = public(campaign)
    assert len(refusals) == 1 and "father" not in said and "stairs" not in said
    assert "Abbot stirs" not in said and "stirs." in said and "Is it the Abbot?" in said


def test_a_move_with_a_field_for_its_narration_takes_it_there(campaigns):
    (entry,) = campaigns.start(affray.load("dragons")).submit(Make("assault", narration="She dives."))
    assert "\u201cShe dives.\u201d" in entry.told[0]["text"]


@pytest.mark.parametrize(
    ("line", "comment"),
    [
        ("attack Wren ! Over the wall!", "Over the wall!"),
        ("attack Wren 2d8!go on", "go on"),
        ("attack Wren! Take that! And that", "Take that! And that"),
        ("attack Wren \uff01\u884c\u3051", "\u884c\u3051"),
        ('foe "Run ! now" 2d8', ""),
        ("note Run ! now", ""),
    ],
)
def test_a_line_keeps_its_comment(campaigns, line, comment):
    assert parse_line(campaigns.start(affray.load("dawn")).position, line).comment == comment
