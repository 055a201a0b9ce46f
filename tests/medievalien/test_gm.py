"""What is the GM's to decide, and a record that stays true."""

import pytest

from affray.campaign.seats import Seat
from affray.errors import Forbidden, Illegal, Unknown
from tests.medievalien.tables import HUNTING, SHOWDOWN, dice, play, state


def as_ada(table, verb, **values):
    return table.position.bind(verb, values, Seat("ada", "player", "Ana", ("Ada",)).sight(table.position))


@pytest.mark.parametrize("values", [{"helps": ["#Fog"]}, {"hinders": ["#Fog"]}, {"advantage": 2}])
def test_a_player_can_neither_invoke_a_tag_nor_grant_an_advantage(start, values):
    table = start(SHOWDOWN)
    play(table, "zones Marsh #Fog")
    with pytest.raises(Forbidden, match="Only the GM"):
        as_ada(table, "attack", **values)


def test_a_tag_that_stays_invoked_is_on_a_plain_roll_until_the_gm_lifts_it(start):
    table = start(SHOWDOWN)
    play(table, "zones Marsh #Fog", "invoke #Fog")
    assert as_ada(table, "attack").hinders == as_ada(table, "attack", hinders=[]).hinders == ("#Fog",)
    assert "- 1 (#Fog) = 2" in play(table, "attack")
    play(table, "6 6", "invoke #Fog favour", "attack")
    assert dice(table) == 3
    play(table, "6 6 6", "invoke #Fog off")
    assert as_ada(table, "attack").helps == ()


def test_moving_first_brings_the_tags_of_the_zone_entered_and_not_of_the_one_left(start):
    table = start(SHOWDOWN)
    play(table, "zones Yard #Mud; Hall #Dark; Roof", "move Bors Roof", "order Bors")
    assert "(#Dark)" in play(table, "attack Bors Hall hinders=#Dark", "6")
    with pytest.raises(Unknown, match="#Mud"):
        table.do("attack Ada Roof hinders=#Mud")


def test_a_clue_whose_words_are_skipped_and_written_later_counts_once(start):
    table = start(HUNTING)
    play(table, "clue Ada accepted", "6 1 1 3", ">")
    table.choose([])
    play(table, 'reveal "It sings"')
    assert (state(table).clues, state(table).liber) == (1, ("It sings",))
    play(table, 'reveal "It sleeps"')
    assert state(table).clues == 2


def test_nobody_is_to_act_or_can_roll_until_the_surprise_attack_is_declared(start):
    table = start(HUNTING, seals=1)
    play(table, "lull")
    assert not any(knight["acting"] for knight in table.board["knights"])
    assert not {"conflict", "clue", "attack", "defend"} & set(table.moves)
    play(table, "ambush")
    assert [knight["acting"] for knight in table.board["knights"]] == [True, False]


def test_the_board_drops_a_victory_once_a_new_xeno_lives(start):
    table = start(SHOWDOWN)
    play(table, "overrule what='Moth hits' to=4")
    assert table.board["result"] == "win"
    play(table, "xeno Worm 4")
    assert table.board["result"] is None


def test_the_order_is_numbered(start):
    table = start(SHOWDOWN)
    assert "1. Bors, 2. Ada" in play(table, "order Bors")
    assert {knight["name"]: knight["place"] for knight in table.board["knights"]} == {"Bors": 1, "Ada": 2}


def test_the_helpers_ruling_limits_who_can_assist(start):
    table = start(SHOWDOWN, helpers=1)
    play(table, "join Cei")
    with pytest.raises(Illegal, match="at most 1 knight can assist"):
        table.do("attack helpers=Bors,Cei")
    assert "+ 1 (Cei) = 4" in play(table, "attack helpers=Cei")
