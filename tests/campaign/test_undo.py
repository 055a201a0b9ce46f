import pytest

from affray import limits
from affray.campaign.commands import Make, Redo, ThrowDice, Undo
from affray.campaign.seats import Seat
from affray.errors import Forbidden, Illegal, Stale
from tests.support import said

ANA = Seat("ana", "player", "Ana", ("Sergeant Maud",))


@pytest.fixture
def campaign(start):
    return start("donjons")


def thews(campaign):
    return campaign.position.state.characters["Sergeant Maud"].attributes["Thews"]


def test_undo_takes_a_whole_exchange_and_the_log_keeps_its_dice(campaign):
    before = campaign.position
    campaign.do("next")
    campaign.roll("6 1 2 2 2 2")
    campaign.choose("A wheel comes off")
    assert "Undone: Sergeant Maud" in said(campaign.undo())
    assert campaign.position == before
    assert [entry.undone for entry in campaign.entries()] == [False, True, True, True, False]
    assert "~~Sergeant Maud: 1 Success and 1 Misfortune" in campaign.recap()
    assert "d6:6 (Success), d6:1 (Misfortune)" in campaign.recap()


def test_undos_stack_and_redos_unstack_them(campaign):
    for change in ("+1", "+2", "+4"):
        campaign.do(f"overrule Maud Thews {change}")
    seen = []
    for step in (
        campaign.undo,
        campaign.undo,
        campaign.redo,
        campaign.undo,
        campaign.undo,
        *[campaign.redo] * 3,
    ):
        step()
        seen.append(thews(campaign))
    assert seen == [8, 6, 8, 6, 5, 6, 8, 12]
    with pytest.raises(Illegal, match="nothing to redo"):
        campaign.redo()


def test_the_start_cannot_be_undone(campaign):
    with pytest.raises(Illegal, match="nothing to undo"):
        campaign.undo()
    with pytest.raises(Illegal, match="no exchange 1"):
        campaign.undo(1)


def test_redo_ends_when_play_goes_on_but_not_for_a_note(campaign):
    campaign.do("overrule Maud Thews 1")
    campaign.undo()
    campaign.do("note Wait, that was right after all")
    campaign.redo()
    campaign.undo(2)
    campaign.do("overrule Maud Thews 2")
    with pytest.raises(Illegal, match="nothing to redo"):
        campaign.redo()


def test_an_undo_never_restores_an_old_number_over_a_later_change(start):
    """3 CP, spend 1, gain 2, undo the spending: 5, never 3."""
    campaign = start('game = "dawn"\n[[party]]\nname = "Isaura"\ncp = 3\npool = "3d8"')
    campaign.do("spend Isaura 1")
    campaign.do("gain Isaura 2")
    campaign.undo(2)
    assert campaign.position.state.characters["Isaura"].cp == 5


def test_an_earlier_exchange_is_undone_around_a_later_one_that_did_not_read_it(campaign):
    campaign.do("overrule Maud Thews 1")
    campaign.do("task Tobit Saavy")
    campaign.roll("5 2 2 2")
    campaign.undo(2)
    assert thews(campaign) == 5


def test_undo_names_the_later_exchanges_that_depend_on_it(campaign):
    campaign.do("overrule Maud Thews 1")
    campaign.do("note Nothing to do with it")
    campaign.do('task Maud Thews "Lift the gate"')
    campaign.roll("5")
    campaign.do("overrule Maud Thews 9")
    with pytest.raises(
        Illegal, match=r"depend on it: 4 \('Sergeant Maud: Lift the gate.* and 6 \('The GM overrules"
    ):
        campaign.undo(2)
    assert thews(campaign) == 9


def test_the_latest_exchange_can_be_undone_even_when_exchanges_overlap(campaign):
    before = campaign.position
    campaign.do("next")
    campaign.do("task Tobit Saavy")
    campaign.do("plan Tobit Thews")
    campaign.roll("6 6 2 2", exchange=3)
    campaign.roll("6 6 2 2 2 2", exchange=2)
    for _ in range(3):
        campaign.undo()
    assert campaign.position == before


def test_undoing_a_removal_puts_the_character_back_in_their_place(campaign):
    campaign.do("remove Maud")
    campaign.undo()
    assert list(campaign.position.state.characters) == ["Sergeant Maud", "Rifleman Tobit"]


def test_an_exchange_too_far_back_is_refused_quickly(campaign, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_DEPTH", 3)
    for _ in range(6):
        campaign.do("note Time passes")
    with pytest.raises(Illegal, match="too far back"):
        campaign.undo(2)


def test_a_player_takes_back_only_their_own_exchange_and_only_before_the_dice(campaign):
    campaign.submit(Make("next"), ANA)
    campaign.submit(Undo(2), ANA)
    campaign.submit(Make("next", roll=True), ANA)
    campaign.do("note The GM's own")
    for command in (Undo(4), Undo(6), Undo(), Redo()):
        with pytest.raises(Forbidden):
            campaign.submit(command, ANA)


def test_a_retry_gets_the_first_result_and_rolls_nothing(campaign, campaigns):
    command = Make("task", roll=True)
    first = campaign.submit(command, ANA, retry="tap")
    assert campaigns.open(campaign.id).submit(command, ANA, retry="tap") == first
    assert not campaign.refresh()


def test_a_command_is_stale_only_if_what_it_read_has_changed(campaign):
    seen = campaign.revision
    campaign.do("overrule Tobit Saavy 1")
    campaign.do("overrule Maud Thews 1")
    with pytest.raises(Stale):
        campaign.submit(Make("task", {"attribute": "Thews"}), ANA, seen=seen)
    assert campaign.submit(Make("task", {"attribute": "Saavy"}), ANA, seen=seen)


def test_a_second_answer_to_one_prompt_is_refused_and_not_applied_to_the_next(campaign):
    campaign.do("task Tobit Saavy Gunsmith")
    seen = campaign.revision
    campaign.roll("2 2 2 2")
    campaign.choose()
    with pytest.raises(Stale):
        campaign.submit(ThrowDice(2), seen=seen)


def test_two_people_undoing_at_once_undo_one_exchange(campaign):
    campaign.do("overrule Maud Thews 1")
    campaign.do("overrule Maud Thews 2")
    seen = campaign.revision
    campaign.submit(Undo(), seen=seen)
    with pytest.raises(Stale):
        campaign.submit(Undo(), seen=seen)
    assert thews(campaign) == 1


def test_a_move_with_impossible_real_dice_changes_nothing(campaign):
    with pytest.raises(ValueError, match="Die 2 is a d6 and cannot show '7'"):
        campaign.submit(Make("next", roll=True, faces=["1 7 1 1 1 1"]))
    assert (campaign.revision, campaign.waiting) == (1, {})


def test_an_overrule_beyond_a_numbers_bounds_is_refused(campaign):
    with pytest.raises(Illegal, match="Sergeant Maud attributes Thews '-1'"):
        campaign.do("overrule Maud Thews -6")
    assert thews(campaign) == 5
