"""One encounter after another at the same table."""

import pytest

import affray
from affray.analysis.default_analyst.walk import Walk
from affray.engine.forms import form
from affray.engine.sight import Sight
from affray.errors import Illegal
from affray.games.dawn.game import GAME
from tests.dawn.tables import PEACE, fight, play, sheet

WOLF = 'conflict = "fight"\nfoes = [{name = "Wolf", pool = "3d6"}]'
RATS = 'conflict = "fight"\nfoes = [{name = "Rats", kind = "mob", dice = "3d6"}]'
CLIMB = 'conflict = "timed"\nbeats = 3\ntests = ["easy"]'


def bring(campaign, text, coming=""):
    campaign.bring(affray.loads(f'game = "dawn"\ncoming = "{coming}"\n{text}'))


def said(events):
    return " ".join(event.text for event in events)


@pytest.mark.parametrize("between", ["scene", "session", "scene rest"])
@pytest.mark.parametrize("ruling", ["step_down", "clear"])
def test_a_beaten_foe_stays_beaten(start, between, ruling):
    campaign = start(fight())
    campaign.do(f"rule after_out {ruling}")
    play(campaign, "attack Ada Twin", "8 8 8 6", "1 1 1")
    campaign.do(between)
    assert sheet(campaign, "Wolf").out
    campaign.do("foe Bear")
    assert "Ada attacks Bear" in said(campaign.do("attack"))


def test_the_gm_can_still_bring_one_back(start):
    campaign = start(fight())
    play(campaign, "attack Ada Twin", "8 8 8 6", "1 1 1")
    campaign.do("rest Wolf")
    assert "Ada attacks Wolf" in said(campaign.do("attack"))


@pytest.mark.parametrize("ending", ["won", "lost", "stopped"])
@pytest.mark.parametrize("before", [WOLF, CLIMB])
def test_an_encounter_lands_as_written_whatever_came_before(start, before, ending):
    used, fresh = start(PEACE), start(PEACE)
    bring(used, before)
    used.do({"won": "end win", "lost": "end lose", "stopped": "end"}[ending])
    for campaign in (used, fresh):
        bring(campaign, RATS)
    assert affray.solve(used).outcomes == affray.solve(fresh).outcomes
    assert "Ada attacks Rats" in said(used.do("attack"))


def test_between_conflicts_the_party_rests_once_and_keeps_its_cp_and_opportunities(start):
    campaign = start(fight())
    campaign.do('complicate Bo "Cut" d12')
    campaign.do('complicate Ada "Burn" d8')
    play(campaign, "attack Ada Twin", "8 8 8 6", "1 1 1 1")
    state = campaign.position.state
    rested, _, _ = Walk(GAME).make(state, GAME.respite(state))
    assert GAME.respite(rested) is None
    ada, bo, wolf = rested.characters.values()
    assert (ada.worst_die, bo.worst_die, wolf.out, ada.cp, rested.opportunities) == (6, 8, True, 2, 4)


@pytest.mark.parametrize("encounter", [WOLF, CLIMB])
def test_whoever_sits_out_is_offered_to_no_player_and_is_not_in_the_odds(start, encounter):
    campaign, alone = start(PEACE), start(PEACE)
    alone.do("remove Bo")
    for each in (campaign, alone):
        each.do("tactics help")
        bring(each, encounter, "Ada")
    assert affray.solve(campaign).outcomes == affray.solve(alone).outcomes
    position = campaign.position
    assert {kind.verb for kind in position.offered(Sight(False, frozenset({"Bo"})))}.isdisjoint(
        {"attack", "buy"}
    )
    fields = form(position.moves["test"], position.state, {}, Sight(False, frozenset({"Ada"})))
    assert not next(field for field in fields if field.key == "help").options


@pytest.mark.parametrize("line", ["attack Bo", "attack Ada Bo's d6", "heal Bo Ada", "strike Wolf Bo"])
def test_if_the_gm_has_them_take_part_the_log_says_so(start, line):
    campaign = start(PEACE)
    campaign.do('complicate Ada "Cut"')
    bring(campaign, WOLF, "Ada")
    assert "Bo was to sit this conflict out, but takes part." in said(campaign.do(line))


def test_a_move_that_only_they_could_make_is_refused_with_the_fix(start):
    campaign = start(PEACE)
    bring(campaign, CLIMB, "Ada")
    with pytest.raises(Illegal, match="overrule NAME engaged yes"):
        campaign.do("buy")
    campaign.do("overrule Bo engaged yes")
    assert "Bo tries to buy time" in said(campaign.do("buy"))
