"""Conflicts, Fatigue, Tags, Lulls and Clues."""

import pytest

from affray.errors import Illegal
from affray.kit.prompts import GM
from tests.medievalien.tables import HUNTING, KNIGHTS, dice, play, prompt, ratings, state, tags


@pytest.fixture
def table(start):
    return start(HUNTING)


def test_a_conflict_records_the_question_at_stake(table):
    assert "At stake: Does the rope hold?" in play(table, 'conflict Ada Vigor "Does the rope hold?"')


def test_the_gm_may_let_an_action_succeed_without_a_roll(table):
    assert "succeed without a roll" in play(table, "conflict Ada automatic")
    assert not table.waiting


def test_the_player_chooses_a_die_and_the_best_is_the_default(table):
    play(table, "conflict Ada Fervor", "2 6 4")
    choice = prompt(table)
    assert (choice.who, [option.value for option in choice.options], choice.default) == (
        "Ada",
        ["6", "4", "2"],
        ("6",),
    )
    assert "Failure" in play(table, ">2")


def test_dice_that_all_mean_the_same_leave_nothing_to_choose(table):
    assert "Success at a Cost" in play(table, "conflict Ada Fervor", "4 5 4")


def test_a_failure_marks_fatigue_on_the_attribute_rolled_with_a_tag_from_the_gm(table):
    play(table, "conflict Ada Fervor", "1 2 3")
    assert prompt(table).who == GM
    play(table, ">injured hand")
    assert (ratings(table, "Ada"), tags(table, "Ada")) == ((2, 2), ["#InjuredHand"])


def test_a_cost_marks_fatigue_where_the_player_likes_and_the_next_pool_is_smaller(table):
    play(table, "conflict Ada Fervor", "4 4 4")
    assert (prompt(table).who, prompt(table).tactical) == ("Ada", True)
    play(table, ">Vigor", ">", "conflict Ada Vigor")
    assert (ratings(table, "Ada"), dice(table)) == ((3, 1), 1)


def test_clean_and_critical_successes_cost_nothing(table):
    play(table, "conflict Ada Vigor", "6 1", ">", "conflict Ada Vigor", "6 6")
    assert (ratings(table, "Ada"), table.waiting) == ((3, 2), {})


def test_the_authors_example_an_injured_hand_hinders_a_climb_and_wins_sympathy(table):
    play(table, "conflict Ada Vigor", "1 1", ">#InjuredHand", "conflict Ada Fervor hinders=InjuredHand")
    assert dice(table) == 2
    table.undo()
    play(table, "conflict Ada Fervor helps=InjuredHand")
    assert dice(table) == 4


def test_seasonal_and_zone_tags_count_only_when_invoked_and_only_one_way(table):
    play(table, "tag Winter", "zones Moor #Fog", "conflict Ada Fervor")
    assert dice(table) == 3
    table.undo()
    with pytest.raises(Illegal, match="both help and hinder"):
        table.do("conflict Ada helps=Fog hinders=Fog")
    play(table, "conflict Ada Fervor Winter Fog")
    assert dice(table) == 1


def test_tags_are_written_on_and_erased_from_zones_and_knights(table):
    play(table, "tag Holy Field", "tag Sworn Ada", "lull")
    assert (state(table).zones[0].tags, tags(table, "Ada")) == (("#Holy",), ["#Sworn"])
    play(table, "untag Holy", "untag Sworn")
    assert (state(table).zones[0].tags, tags(table, "Ada")) == ((), [])


@pytest.mark.parametrize(("assist", "pool"), [("advantage", 4), ("narration", 3)])
def test_the_assist_ruling_says_what_a_helper_adds(start, assist, pool):
    table = start(KNIGHTS, assist=assist)
    assert "Assisted by Bors" in play(table, "conflict Ada Fervor helpers=Bors")
    assert dice(table) == pool


def test_an_empty_pool_that_fails_needs_no_roll(start):
    table = start(KNIGHTS, empty_pool="fail")
    assert "Failure" in play(table, "conflict Ada Vigor disadvantage=2")
    assert ratings(table, "Ada") == (3, 1)


def test_a_roll_without_a_sheet_marks_nothing(start):
    table = start('game = "medievalien"')
    assert "Failure" in play(table, "quick 2", "1 3")
    assert not table.waiting


def test_an_attribute_at_0_is_ko_and_no_lull_helps_until_someone_tends(table):
    assert "Bors is KO" in play(table, "conflict Bors Vigor", "1", ">")
    with pytest.raises(Illegal, match="neither act nor react"):
        table.do("conflict Bors Fervor")
    play(table, "lull")
    assert ratings(table, "Bors") == (2, 0)
    play(table, "tend")
    assert (ratings(table, "Bors"), table.waiting) == ((2, 1), {})


def test_when_every_knight_is_ko_the_gm_can_send_aid(table):
    play(table, "remove Ada", "conflict Bors Vigor", "1", ">", "rescue")
    assert ratings(table, "Bors") == (2, 1)


def test_a_lull_restores_the_knights_clears_their_fatigue_tags_and_breaks_one_seal(table):
    play(table, "conflict Ada Fervor", "1 1 1", ">", "conflict Bors Fervor", "1 1", ">", "lull")
    assert (ratings(table, "Ada"), ratings(table, "Bors"), tags(table, "Ada")) == ((3, 2), (2, 1), [])
    assert table.board["seals"] == {"left": 4, "length": 5}


def test_undoing_an_earlier_lull_mends_its_own_seal_alone(table):
    play(table, "lull")
    number = table.revision
    play(table, "lull")
    table.undo(number)
    assert state(table).seals_broken == 1


def test_a_clue_refused_in_a_conflict_leaves_the_roll_without_the_clue_die(table):
    play(table, "conflict Ada Vigor clue")
    assert prompt(table).who == GM
    play(table, ">refuse")
    assert dice(table) == 2


def test_a_clue_asked_for_on_its_own_is_a_conflict_only_if_the_gm_accepts(table):
    play(table, "clue Ada Vigor", ">refuse")
    assert not table.waiting
    play(table, "clue Ada Vigor", ">accept")
    assert dice(table) == 3


def test_a_clue_die_of_1_or_2_teaches_the_xeno_and_breaks_a_seal(table):
    play(table, "clue Ada Vigor accepted", "6 1 2", ">")
    assert prompt(table).who == "Ada"
    assert "The Xeno learns: Her name" in play(table, ">Her name")
    assert (state(table).clues, state(table).seals_broken) == (0, 1)


def test_on_a_3_or_4_the_gm_gives_a_clue_even_after_a_failure(table):
    play(table, "clue Ada Vigor accepted", "1 1 4", ">", ">2")
    assert (state(table).clues, state(table).liber, state(table).xeno().clues) == (1, ("Salt",), ("Flame",))


@pytest.mark.parametrize(("answers", "clue"), [([">It sings"], "It sings"), ([">reveal", ">"], "Flame")])
def test_on_a_5_or_6_the_player_invents_the_clue_or_has_it_revealed(table, answers, clue):
    play(table, "clue Ada Vigor accepted", "6 1 5", ">", *answers)
    assert (state(table).clues, state(table).liber) == (1, (clue,))


def test_a_critical_allows_one_reroll_and_the_clue_die_waits_for_it(table):
    play(table, "clue Ada Vigor accepted", "6 6 1")
    assert (prompt(table).default, state(table).seals_broken) == (("reroll",), 0)
    play(table, ">reroll", "3")
    assert (state(table).clues, state(table).seals_broken) == (1, 0)


@pytest.mark.parametrize("faces", [["6 6 1"], ["6 1 1", ">"]])
def test_a_granted_reroll_works_without_a_critical_and_does_not_add_to_one(table, faces):
    play(table, "clue Ada Vigor accepted reroll", *faces, ">reroll", "2")
    assert state(table).seals_broken == 1
    assert "What does the Xeno learn" in prompt(table).text


def test_the_gm_prepares_clues_and_writes_them_in_without_a_roll(table):
    play(
        table, "prepare It hates iron", "reveal prepared=3", "overrule clues +1", 'reveal "It is old" counted'
    )
    assert (state(table).clues, state(table).liber) == (2, ("It hates iron", "It is old"))


def test_no_tracks_are_followed_in_fog(table):
    play(table, "zones Moor #Fog")
    with pytest.raises(Illegal, match="No tracks"):
        table.do("conflict Ada tracking")


def test_a_poisonous_zone_lets_the_gm_call_a_fervor_conflict(table):
    assert "fumes" not in table.moves
    assert "Pool: Fervor 2." in play(table, "zones Bog #poisonous", "fumes Bors")


def test_editing_a_sheet_keeps_its_fatigue(table):
    play(table, "conflict Ada Fervor", "1 1 1", ">", 'edit Ada "Fervor 4, Wits 2" weapons="Spear 0-1"')
    assert (ratings(table, "Ada"), state(table).knight("Ada").weapons) == ((3, 2), {"Spear": (0, 1)})
