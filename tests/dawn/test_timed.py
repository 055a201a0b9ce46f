import pytest

from affray.errors import Illegal
from tests.dawn.tables import PEACE, cited, hands, play, sheet, timed
from tests.support import said

HEROIC, SUCCESS, TIE, FAILURE = (("7 4 2", "3 3"), ("6 4 2", "3 3"), ("3 3 2", "3 3"), ("2 2 2", "6 6"))


def clock(campaign):
    state = campaign.position.state.timed
    return state.done, state.beats


@pytest.mark.parametrize(
    ("faces", "after"), [(HEROIC, (1, 4)), (SUCCESS, (1, 3)), (FAILURE, (0, 2)), (TIE, (0, 2))]
)
def test_a_success_uses_1_beat_a_heroic_one_none_and_a_failure_or_a_tie_2(start, faces, after):
    campaign = start(timed(4, "easy", "hard"))
    play(campaign, "next", *faces)
    assert (clock(campaign), sheet(campaign, "Ada").complications) == (after, {})


def test_hitches_apply_as_ever_and_there_is_no_effect_die(start):
    campaign = start(timed(4, "easy", "hard"))
    assert "effect" not in said(play(campaign, "next", "6 4 1", "3 3"))
    assert (sheet(campaign, "Ada").cp, sheet(campaign, "Ada").complications) == (4, {"Setback": 6})


def test_passing_the_last_test_with_no_beat_left_wins(start):
    campaign = start(timed(1, "easy"))
    play(campaign, "next", *SUCCESS)
    assert campaign.outcome == "win"


def test_having_no_beat_with_tests_to_go_loses_and_the_gm_may_hand_out_cp(start):
    campaign = start(timed(1, "easy", "easy"))
    assert "may hand out CP and complications" in said(play(campaign, "next", *SUCCESS))
    assert campaign.outcome == "lose"


@pytest.mark.parametrize(("tests", "outcome"), [(["easy"], "win"), (["easy", "easy"], "lose")])
def test_going_out_loses_only_with_tests_to_go(start, tests, outcome):
    campaign = start(timed(5, *tests))
    campaign.do("complicate Ada 3")
    play(campaign, "next", "6 4 1", "3 3")
    assert campaign.outcome == outcome


@pytest.mark.parametrize(
    ("ruling", "beats", "outcome"), [("retry", 3, None), ("advance", 2, "win"), ("advance", 1, "lose")]
)
def test_the_ruling_failed_stage_says_whether_a_failed_test_is_taken_again(start, ruling, beats, outcome):
    campaign = start(timed(beats, "easy"), failed_stage=ruling)
    assert cited(play(campaign, "next", *FAILURE)) == [f"failed_stage={ruling}"]
    assert campaign.outcome == outcome


@pytest.mark.parametrize("bought", [1, 3])
def test_a_helpers_success_adds_beats_by_the_ruling_beats_bought(start, bought):
    campaign = start(timed(2, "easy"), beats_bought=bought)
    play(campaign, "buy Bo easy", "6 6 2", "3 3")
    assert clock(campaign) == (0, 2 + bought)


def test_each_helper_may_try_once_between_tests(start):
    campaign = start(timed(4, "easy", "easy"))
    play(campaign, "buy", *FAILURE)
    assert clock(campaign) == (0, 4)
    with pytest.raises(Illegal, match="once between tests"):
        campaign.do("buy")
    play(campaign, "next", *SUCCESS)
    assert "buy" in campaign.moves


def test_time_can_be_bought_while_the_next_test_waits_for_its_dice(start):
    campaign = start(timed(1, "easy", "easy"))
    campaign.do("next")
    campaign.do("buy")
    campaign.roll("6 6 2", "3 3")
    campaign.roll(*SUCCESS)
    assert (clock(campaign), campaign.outcome) == ((1, 1), None)


def test_a_timed_test_is_set_with_no_file_and_passes_on_if_its_taker_leaves(start):
    campaign = start(PEACE)
    campaign.do("timed Ada hard easy hard 5")
    campaign.do("remove Ada")
    campaign.do("next")
    assert (hands(campaign), clock(campaign)) == ([(6, 6, 6), (10, 10)], (0, 5))
