import pytest

import affray
from affray import donjons
from affray.campaign.seats import Seat
from affray.errors import BadFile, Forbidden, Illegal, Unknown
from tests.support import said

JUDGE = "Successes,1,2,3\n0,F,B,BB\n1,S,PS,F\n2,S,S,PS\n3,T,S,S\n"


def test_fives_and_sixes_are_successes_and_ones_are_misfortunes():
    rolled = donjons.roll(6, level=2, faces="1 2 3 4 5 6")
    assert (rolled.successes, rolled.misfortunes) == (2, 1)
    assert [die.note for die in rolled.events[0].dice] == ["Misfortune", "", "", "", "Success", "Success"]


@pytest.mark.parametrize(
    ("successes", "result"),
    list(
        enumerate(["bolloxed", "bolloxed", "blunder", "failure", "partial", "success", "triumph", "triumph"])
    ),
)
def test_the_stand_in_table_goes_by_margin(successes, result):
    rolled = donjons.roll(7, level=4, faces=[5] * successes + [2] * (7 - successes))
    assert (rolled.outcome, rolled.passes) == (result, successes >= 4)


def test_every_result_from_the_stand_in_says_so():
    assert "stand-in" in said(donjons.roll(3).events)
    assert "stand-in" in donjons.odds(3).charts()[0].note
    assert "stand-in" in " ".join(affray.solve(affray.load("donjons")).assumptions)
    assert "stand-in" not in said(donjons.roll(3, rulings={"table": JUDGE}).events)


def test_misfortunes_leave_the_result_alone():
    assert donjons.roll(3, faces="6 1 1").outcome == donjons.roll(3, faces="6 2 2").outcome


def test_skipping_one_misfortune_leaves_the_next(start):
    campaign = start("donjons")
    campaign.do("task Maud Saavy 1")
    campaign.roll("1 1 6")
    campaign.choose()
    assert [prompt.text.split(":")[0] for prompt in campaign.waiting.values()] == [
        "Misfortune 2 of 2 for Sergeant Maud"
    ]


def test_the_list_shows_a_task_as_it_was_rolled_and_its_result_can_be_corrected(start):
    campaign = start(
        'game = "donjons"\nconflict = "tasks"\ntasks = [{ who = "Pell", attribute = "Saavy", level = 1 }]\n'
        'party = [{ name = "Pell", attributes = { Saavy = 2, Thews = 1 } }]'
    )
    assert "Advantage 1" in said(campaign.do("next Thews level=2 advantage=1"))
    campaign.roll("5 2")
    (task,) = campaign.board["tasks"]
    assert (task["attribute"], task["level"], task["result"], campaign.outcome) == (
        "Thews",
        2,
        "Failure",
        "lose",
    )
    assert "Failure becomes Partial Success" in said(campaign.do("correct 1 partial"))
    assert campaign.outcome == "win"


def test_a_player_cannot_add_advantage_to_a_listed_task(start):
    position = start("donjons").position
    player = Seat("p", "player", "Pat", tuple(position.state.characters)).sight(position)
    with pytest.raises(Forbidden, match="Only the GM"):
        position.bind("next", {"advantage": 2}, player)


def test_the_judge_attaches_a_line_to_each_misfortune(start):
    campaign = start("donjons")
    campaign.do("task Maud Saavy 1")
    campaign.roll("1 1 6")
    assert said(campaign.choose("The powder is wet") + campaign.choose("So is the map")) == (
        "Sergeant Maud's Misfortune: The powder is wet Sergeant Maud's Misfortune: So is the map"
    )
    assert not campaign.waiting


@pytest.mark.parametrize(
    ("deed", "attribute", "dice"), [("Fire", "Dexterity", 5), ("Repair", "Saavy", 4), ("Club", "Thews", 2)]
)
def test_the_judge_picks_the_attribute_for_each_use_of_a_musket(start, deed, attribute, dice):
    campaign = start("donjons")
    campaign.do(donjons.TryTask(who="Rifleman Tobit", attribute=attribute, deed=deed))
    assert campaign.waiting[2].hands[0].dice == (6,) * dice


def test_the_judge_has_the_last_word_on_a_listed_task(start):
    campaign = start("donjons")
    campaign.do("next Saavy 3")
    assert campaign.odds().title == "4d6 at Challenge Level 3"


def test_a_sheet_may_hold_other_attributes(start):
    campaign = start("donjons")
    campaign.do('join Chaplain "Piety 6"')
    campaign.do("task Chaplain piety")
    assert campaign.odds().title == "6d6 at Challenge Level 1"


def test_a_rifle_gives_advantage_when_it_is_ticked(start):
    campaign = start("donjons")
    campaign.do("task Tobit Dexterity Rifle")
    assert campaign.odds().title.startswith("6d6")


def test_advantage_and_disadvantage_cancel_one_for_one():
    assert len(donjons.roll(3, advantage=3, disadvantage=2).faces) == 4


@pytest.mark.parametrize(("net", "successes"), [({"advantage": 2}, 3), ({}, 2), ({"disadvantage": 1}, 1)])
def test_ruling_advantage_face_moves_what_counts(net, successes):
    assert donjons.roll(3, faces="4 5 6", rulings={"advantage": "face"}, **net).successes == successes


def test_ruling_advantage_level_moves_the_challenge_level():
    ruled = {"advantage": "level"}
    assert donjons.odds(3, level=3, advantage=2, rulings=ruled).outcomes == donjons.odds(3, level=1).outcomes
    assert donjons.roll(1, level=0, advantage=1, faces="2", rulings=ruled).outcome == "success"
    with pytest.raises(Illegal, match="no Challenge Level 0"):
        donjons.odds(3, level=1, advantage=1, rulings=ruled | {"table": JUDGE})


@pytest.mark.parametrize("least", [0, 1])
def test_ruling_min_dice_is_the_smallest_pool(least):
    rolled = donjons.roll(1, disadvantage=4, rulings={"min_dice": least})
    assert len(rolled.faces) == least
    assert f"min_dice={least}" in rolled.events[0].rulings


def test_a_trade_rerolls_ones_first_then_other_misses():
    assert donjons.roll(4, rerolls=2, faces="4 6 1 3", reroll_faces="5 2").faces == (4, 6, 5, 2)


def test_a_trade_rerolls_the_dice_that_its_holder_picks_and_each_only_once(start):
    campaign = start("donjons")
    campaign.do("task Tobit Saavy 1 Gunsmith")
    campaign.roll("1 2 3 4")
    with pytest.raises(affray.AffrayError, match="0 to 2"):
        campaign.choose(["1", "2", "3"])
    campaign.choose(["2", "4"])
    assert [die.face for die in campaign.roll("3 6")[2].dice] == [1, 3, 3, 6]
    assert "Misfortune" in campaign.waiting[2].text


def test_a_list_is_won_only_when_every_task_passes(start):
    campaign = start("donjons")
    for faces in ("2 2 2 2 2 2", "6 6 6 6", "6 6 6 6 6 6"):
        assert campaign.outcome is None
        campaign.do("next")
        campaign.roll(faces)
    assert campaign.outcome == "lose"


def test_a_list_set_aside_is_a_draw_unless_a_task_has_failed(start):
    campaign = start("donjons")
    campaign.do("end")
    assert campaign.outcome == "draw"
    campaign.undo()
    campaign.do("next")
    campaign.roll("2 2 2 2 2 2")
    campaign.do("end")
    assert campaign.outcome == "lose"


def test_removing_the_acting_character_moves_on_to_the_next_task(start):
    campaign = start("donjons")
    campaign.do("next")
    campaign.do("remove Maud")
    assert not campaign.waiting
    assert "Dry and refit" in said(campaign.do("next"))


def test_a_judges_last_row_covers_higher_numbers():
    assert donjons.roll(5, level=1, faces="6 6 6 6 6", rulings={"table": JUDGE}).outcome == "triumph"


def test_a_level_that_the_table_lacks_is_refused():
    with pytest.raises(Illegal, match="1, 2 or 3"):
        donjons.odds(3, level=4, rulings={"table": JUDGE})
    with pytest.raises(Illegal, match="no Challenge Level 11"):
        donjons.odds(3, level=11)


def test_a_judges_own_names_declare_their_order_and_whether_they_pass():
    grid = "Hits,1\n0,Rout\n1,Stand\n2+,Glory\n"
    odds = donjons.odds(2, rulings={"table": grid + "Results,Rout,Stand,Glory\nPass,glory\n"})
    assert (list(odds.outcomes), str(odds.passes)) == (["Rout", "Stand", "Glory"], "1/9")
    with pytest.raises(BadFile, match="need a row 'Results'"):
        donjons.odds(2, rulings={"table": grid})


def test_a_campaign_keeps_the_tables_contents_and_not_its_path(campaigns, tmp_path):
    (tmp_path / "mine.csv").write_text(JUDGE)
    campaign = campaigns.start(affray.load("donjons", {"table": str(tmp_path / "mine.csv")}))
    (tmp_path / "mine.csv").unlink()
    campaign = campaigns.open(campaign.id)
    campaign.do("next")
    assert "Success: the task passes, by the Judge's table" in said(campaign.roll("5 2 2 2 2 2"))
    assert "mine.csv" not in campaign.export()


def test_an_unknown_attribute_is_refused_with_the_nearest(start):
    with pytest.raises(Unknown, match="Did you mean 'Saavy'"):
        start("donjons").do("task Maud Savvy")
