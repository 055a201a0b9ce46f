"""Combat, Zones, the Final Showdown and the Surprise Attack."""

import json

import pytest

import affray
from affray.campaign.seats import ONLOOKER, Seat, Settings
from affray.campaign.views import Views
from affray.engine.forms import form
from affray.errors import Illegal
from tests.medievalien.tables import (
    HUNTING,
    KNIGHTS,
    SHOWDOWN,
    acting,
    dice,
    play,
    prompt,
    ratings,
    state,
    tags,
)


@pytest.fixture
def showdown(start):
    return start(SHOWDOWN)


def hits(table):
    return table.board["foes"][0]["hits"], table.board["foes"][0]["needed"]


def test_one_success_defeats_one_ordinary_opponent(start):
    table = start(KNIGHTS)
    assert "Ada defeats Wolf." in play(table, "foe Wolf 2", "combat", "attack Ada", "6 6 6")
    assert table.outcome is None
    play(table, "attack Ada", "4 4 4", ">", ">")
    assert (table.outcome, list(state(table).characters)) == ("win", ["Ada", "Bors"])


def test_there_is_no_lull_in_combat(showdown):
    with pytest.raises(Illegal, match="no safety"):
        showdown.do("lull")


def test_an_attack_out_of_range_is_refused_with_the_reason(start):
    table = start(KNIGHTS)
    play(table, "foe Wolf", "combat zones=3")
    with pytest.raises(Illegal, match=r"Sword works at distance 0, and Wolf is 2 Zones away\. Move to Far"):
        table.do("attack Ada")
    assert "with Bow" in play(table, "attack Bors", "1 1", ">")
    assert "Ada moves to Far and attacks Wolf with Sword" in play(table, "attack Ada Far")


def test_a_field_has_at_most_three_zones(showdown):
    with pytest.raises(affray.AffrayError, match="1 to 3 Zones"):
        showdown.do("zones A; B; C; D")


def test_a_chokepoint_allows_only_one_on_one_combat(showdown):
    play(showdown, "zones Stair #Chokepoint; Roof", "move Moth Stair")
    with pytest.raises(Illegal, match="Leave out the helpers"):
        showdown.do("attack Ada helpers=Bors")
    play(showdown, "attack", "6 6 6")
    with pytest.raises(Illegal, match="Ada fights Moth one-on-one"):
        showdown.do("attack")
    assert affray.advise(showdown).ranked[0].label == "Bors passes"
    assert "Bors attacks" in play(showdown, "move Ada Roof", "attack")


@pytest.mark.parametrize(
    "fall",
    [("attack Vigor", "4", ">Vigor", ">"), ("attack", "6 6", "overrule what='Bors fatigue Vigor' to=1")],
)
def test_a_knight_who_is_ko_no_longer_holds_a_chokepoint(showdown, fall):
    play(showdown, "zones Stair #Chokepoint", "pass", *fall)
    assert "Ada attacks" in play(showdown, "attack")


def test_a_knight_who_is_tended_does_not_get_the_chokepoint_back(showdown):
    play(showdown, "zones Stair #Chokepoint", "pass", "attack Vigor", "1", ">", "rescue")
    assert "Ada attacks" in play(showdown, "attack")


@pytest.mark.parametrize(("knights", "lethality", "needed"), [(1, 2, 3), (5, 7, 12)])
def test_the_authors_example_a_xeno_takes_from_3_to_12_hits(knights, lethality, needed):
    position = affray.loads(SHOWDOWN).vary({"party": knights, "foes.0.lethality": lethality}).position
    assert position.game.board(position.state, True)["foes"][0]["needed"] == needed


def test_every_roll_against_the_xeno_loses_its_lethality_and_gains_the_clues(showdown):
    assert "Fervor 3 + 3 (Clues) - 2 (Lethality) = 4" in play(showdown, "reveal", "attack")
    assert "Fervor 2 + 3 (Clues) - 2 (Lethality) = 3" in play(showdown, "conflict Bors xeno")


@pytest.mark.parametrize("scored", [1, 2])
def test_a_success_scores_one_hit_and_a_critical_what_its_ruling_says(start, scored):
    table = start(SHOWDOWN, critical_hits=scored)
    play(table, "attack", "6 1 1", ">", "attack", "6 6")
    assert hits(table) == (1 + scored, 4)


def test_the_players_set_their_order_and_are_held_to_it(showdown):
    play(showdown, "order Bors")
    with pytest.raises(Illegal, match="not Ada's turn: Bors acts next"):
        showdown.do("attack Ada")
    assert "Round 2" in play(showdown, "pass", "pass")


def test_the_xeno_moves_only_after_a_full_round(showdown):
    play(showdown, "zones 2", "pass")
    with pytest.raises(Illegal, match="only after a full round"):
        showdown.do("move Moth")
    assert "The GM may move the Xeno" in play(showdown, "pass")
    assert "Moth moves to Near" in play(showdown, "move Moth")


def test_fatigue_in_the_showdown_is_an_attack_in_range_landing_with_its_tag(showdown):
    assert "strikes Ada with Dust" in play(showdown, "attack", "1 1 1", ">Winded")
    assert tags(showdown, "Ada") == ["#Choking", "#Winded"]
    assert "strikes Bors with Lance" in play(showdown, "zones 3", "attack", "1 1", ">")


def test_the_gm_picks_among_the_attacks_that_reach(showdown):
    play(showdown, 'edit Moth attacks="Dust 0; Lance 2; Bite 0 #Bitten"', "attack", "1 1 1")
    assert [option.label for option in prompt(showdown).options] == ["Dust", "Bite"]
    play(showdown, ">2", ">")
    assert tags(showdown, "Ada") == ["#Bitten"]


def test_the_knights_lose_when_all_are_ko(showdown):
    play(showdown, "remove Ada", "attack Vigor", "1")
    assert showdown.outcome == "lose"


def test_a_hit_that_also_kos_the_last_knight_wins(showdown):
    play(showdown, "remove Ada", "overrule what='Moth hits' to=2", "attack Vigor", "4", ">Vigor")
    assert (showdown.outcome, ratings(showdown, "Bors")) == ("win", (2, 0))


def test_tending_in_combat_takes_a_turn_and_a_success(showdown):
    play(showdown, "pass", "attack Vigor", "1", ">", "tend", "1 1 1", ">")
    assert (ratings(showdown, "Bors"), state(showdown).combat.round) == ((2, 0), 3)
    play(showdown, "tend", "6 6")
    assert (ratings(showdown, "Bors"), acting(showdown), hits(showdown)) == ((2, 1), "Bors", (0, 4))


def test_under_its_other_ruling_tending_takes_only_a_turn(start):
    table = start(SHOWDOWN, tending="turn")
    play(table, "pass", "attack Vigor", "1", ">", "tend")
    assert (ratings(table, "Bors"), acting(table), table.waiting) == ((2, 1), "Bors", {})


def test_a_late_knight_acts_last_and_adds_a_hit(showdown):
    play(showdown, "pass", "join Cei", "pass")
    assert (acting(showdown), hits(showdown)) == ("Cei", (0, 5))


def test_removing_the_acting_knight_moves_the_turn_forward_and_drops_their_roll(showdown):
    play(showdown, "join Cei", "pass", "attack", "remove Bors")
    assert (acting(showdown), state(showdown).combat.round, showdown.waiting) == ("Cei", 1, {})


def test_the_seals_ruling_sets_the_track_and_its_last_seal_brings_a_surprise_attack(start):
    table = start(HUNTING, seals=2)
    assert "Surprise" not in play(table, "lull")
    assert "Surprise Attack!" in play(table, "lull")
    with pytest.raises(Illegal, match="must declare it"):
        table.do("attack")


@pytest.mark.parametrize(("defending", "pool"), [("against_xeno", 1), ("plain", 2)])
def test_each_knight_defends_for_no_hit_with_a_disadvantage_if_the_gm_wishes(start, defending, pool):
    table = start(HUNTING + "clues = 1", seals=1, defending=defending)
    play(table, "lull", "ambush disadvantage", "defend Ada")
    assert dice(table) == pool
    assert "Round 1" in play(
        table, " ".join("6" * pool), "defend advantage=2", " ".join("1" * (pool + 1)), ">"
    )
    assert (hits(table), tags(table, "Bors"), acting(table)) == ((0, 4), ["#Choking"], "Ada")


def test_a_surprise_attack_out_of_range_is_refused_with_the_reason(start):
    table = start(HUNTING, seals=1)
    play(table, "lull")
    with pytest.raises(Illegal, match="Lance works at distance 2, and Ada is in the same Zone"):
        table.do("ambush Lance")


def test_the_surprise_attack_waits_for_a_combat_to_end_and_comes_only_once(start):
    table = start(HUNTING, seals=1)
    assert "Surprise" not in play(
        table, "foe Wolf 2", "combat", "attack clue accepted", "6 6 6 1", ">keep", ">"
    )
    assert "Surprise Attack!" in play(table, "end")
    assert "Surprise" not in play(table, "end", "lull")


def test_a_new_xeno_after_a_victory_mends_the_seals_and_clears_the_clues(showdown):
    play(showdown, "overrule what=seals_broken to=5", "overrule what='Moth hits' to=4", "xeno Worm 4")
    assert (state(showdown).clues, state(showdown).seals_left, state(showdown).combat) == (0, 5, None)


def seen_by_ada(table):
    seat = Seat("ada", "player", "Ana", ("Ada",))
    position, sight = table.position, seat.sight(table.position)
    forms = [
        [f.to_json() for f in form(kind, position.state, {}, sight) if f.applies]
        for kind in position.offered(sight)
    ]
    shown = [Views(position, Settings(), {}).of(each) for each in (seat, ONLOOKER)]
    return json.dumps([shown, sight.mask(forms), table.recap(players=True)])


def test_unrevealed_clues_and_attacks_never_reach_the_players(showdown):
    lines = (
        "prepare Iron",
        'edit Moth attacks="Dust 0; Lance 0"',
        "attack clue accepted",
        "1 1 1 3",
        ">1",
        ">",
        ">1",
    )
    for line in lines:
        play(showdown, line)
        assert not [secret for secret in ("Lance", "Salt", "Iron") if secret in seen_by_ada(showdown)]
    assert "Dust" in seen_by_ada(showdown)
    assert "Flame" in seen_by_ada(showdown)


def test_a_hidden_xeno_can_be_fought_without_its_name_or_numbers_showing(start):
    table = start(SHOWDOWN.replace("lethality = 2", "lethality = 2, hidden = true"))
    for line in ("attack", "4 4 4", ">", ">", "attack", "6 6", "attack", "6 6 6", "attack", "6 6"):
        play(table, line)
        assert not [
            secret for secret in ("Moth", "Lethality", "lethality", "of 4") if secret in seen_by_ada(table)
        ]
    assert "The knights win" in seen_by_ada(table)
