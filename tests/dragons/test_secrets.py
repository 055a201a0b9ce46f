import json

import pytest

import affray
from affray.campaign.commands import Choose, Make, ThrowDice
from affray.campaign.seats import Seat
from affray.errors import Forbidden, Illegal
from tests.dragons.tables import act, fight, sheet

PLAYER = Seat("ana", "player", "Ana", ("Red",))


def ambush(start, soma, armour):
    hide = {"name": "Secret hide", "on": "incoming", "stat": "effect", "amount": armour, "theme": "claw"}
    return start(fight(sheet("party", "Red", 60), sheet("foes", "Lurker", soma, hide, hidden=True)))


def seen_by_the_player(campaign):
    """Everything that the player is shown as they wear the hidden opponent down, are struck, and win."""
    seen = []
    for verb, faces in (
        ("assault", "6 6 6"),
        ("debuff", "6 1 1"),
        ("assault", "1 1 1"),
        ("finisher", "6 6 6"),
    ):
        values = {"target": "Hidden opponent", **({"source": "Curse"} if verb == "debuff" else {})}
        (entry,) = campaign.submit(Make(verb, values), PLAYER)
        position = campaign.position
        sight = PLAYER.sight(position)
        seen += [
            position.odds(entry.exchange, sight).to_json(),
            sight.mask(position.game.board(position.state, False)),
        ]
        campaign.submit(ThrowDice(entry.exchange, [faces]), PLAYER)
    return json.dumps([seen, [entry.shown for entry in campaign.entries()]])


def test_two_different_hidden_opponents_look_the_same_through_a_whole_conflict(start):
    one, other = (seen_by_the_player(ambush(start, *numbers)) for numbers in ((30, -1), (23, -5)))
    assert one == other
    assert "Hidden opponent is defeated" in one
    assert not any(secret in one for secret in ("Lurker", "Secret hide", "on target"))


def test_a_hidden_opponents_attack_shows_only_what_it_did(start):
    campaign = ambush(start, 77, -1)
    campaign.do("assault")
    campaign.roll("6 5 2")
    told = json.dumps([entry.shown for entry in campaign.entries()])
    assert "Red loses 13 Energy" in told
    assert not any(secret in told for secret in ("Lurker", "77", "64", '"face"'))


def test_a_player_cannot_act_out_of_turn_or_make_the_gms_judgements(start):
    with pytest.raises(Illegal, match="The initiative is with Hidden opponent"):
        ambush(start, 77, -1).submit(Make("assault"), PLAYER)
    with pytest.raises(Forbidden, match="quality"):
        ambush(start, 30, -1).submit(Make("assault", {"quality": 9}), PLAYER)


def test_a_hidden_dragons_source_side_and_defeat_condition_stay_with_the_gm(start):
    def seen(secret):
        keys = {"sources": [f"{secret} spell"], "side": f"{secret} clan", "defeat": f"{secret} doom"}
        foes = sheet("foes", "Lurker", 40, hidden=True, **keys), sheet("foes", "Blue", 3)
        campaign, shown = start(fight(sheet("party", "Red", 20), *foes)), []
        for line, faces in (("debuff Red 1", "6"), ("alter 1", "6")):
            act(campaign, line, faces)
        for pick in (["modifier"], ["technique down"], ["once"], []):
            campaign.submit(Choose(min(campaign.position.open), pick))
        for line in ("ante Red defeat=Eaten", "withdraw Lurker defeated"):
            campaign.do(line)
            position = campaign.position
            views = (
                position.game.board(position.state, False),
                repr(position.game.panels(position.state, False)),
            )
            shown.append(PLAYER.sight(position).mask(views))
        assert all(
            word in repr(campaign.entries()) for word in (*keys["sources"], keys["side"], keys["defeat"])
        )
        return json.dumps([shown, [entry.shown for entry in campaign.entries()]])

    assert seen("Ember") == seen("Frost")


@pytest.mark.parametrize("tactics", ["plain", "full"])
def test_advice_does_not_change_with_a_hidden_dragon_off_stage(start, tactics):
    campaign = start("dragons-melee")
    before = affray.Advisor().advise(campaign, tactics=tactics, quick=True)
    campaign.do("foe Lurker 40 9 3 hidden")
    assert affray.Advisor().advise(campaign, tactics=tactics, quick=True) == before
