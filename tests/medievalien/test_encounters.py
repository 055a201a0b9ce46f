"""An encounter lands as written, whatever came before it at the table."""

import pytest

import affray
from affray.engine.sight import Sight
from affray.errors import AffrayError
from affray.games.medievalien.game import GAME
from affray.scenarios.landing import land
from affray.scenarios.reading import template
from tests.medievalien.tables import HUNTING, KNIGHTS, SHOWDOWN, play, state

WORM = 'game = "medievalien"\nconflict = "showdown"\nfoes = [{ name = "Worm", lethality = 3 }]\n'
HUNT = WORM.replace('"showdown"', '"hunt"\nconflicts = [{ attribute = "Fervor" }, { attribute = "Vigor" }]')
WOLF = 'game = "medievalien"\nconflict = "combat"\nfoes = [{ name = "Wolf" }]\n'
WON = ("attack automatic",) * 4
LOST = (
    "overrule what='Ada fatigue Vigor' to=2",
    "overrule what='Bors fatigue Vigor' to=1",
    "rescue Ada",
    "rescue Bors",
)


def bring(table, text):
    table.bring(affray.loads(text))


def zones(table):
    return [zone.name for zone in state(table).zones]


@pytest.mark.parametrize("ending", [WON, LOST, ("end",)], ids=["won", "lost", "stopped"])
@pytest.mark.parametrize("encounter", [WORM, HUNT, WOLF], ids=["showdown", "hunt", "combat"])
def test_the_odds_are_those_of_a_new_table_however_the_last_showdown_ended(start, encounter, ending):
    fresh, table = start(KNIGHTS + 'tactics = "assist"'), start(SHOWDOWN + 'tactics = "assist"')
    play(table, *ending, "zones Gate #Chokepoint", "lull")
    for each in (fresh, table):
        bring(each, encounter + "clues = 1\nseals_broken = 0")
    assert zones(table) == ["Field"]
    assert affray.solve(table).outcomes == pytest.approx(affray.solve(fresh).outcomes)


@pytest.mark.parametrize("ending", ["end", "attack Far automatic"])
def test_a_combats_field_ends_with_it(start, ending):
    table = start(HUNTING)
    play(table, "foe Wolf", 'combat zones="Yard; Far #Chokepoint"', ending, "showdown")
    assert zones(table) == ["Field"]


def test_a_hunt_keeps_its_field_and_its_ambush_through_a_combat(start):
    table = start(KNIGHTS)
    bring(
        table,
        HUNT.replace("3 }", '3, zone = "Nave" }') + 'zones = "Nave; Crypt"\nsurprise_disadvantage = true',
    )
    before = state(table)
    bring(table, WOLF)
    assert zones(table) == ["Field"]
    play(table, "attack automatic")
    assert state(table) == before


def test_a_hunt_is_for_the_xeno_that_it_names(start):
    table = start(KNIGHTS)
    play(table, "xeno Worm 3", "xeno Moth 7")
    bring(table, HUNT)
    play(table, "showdown")
    assert state(table).combat.xeno == "Worm"


@pytest.mark.parametrize(
    "finding", [('reveal "It burrows"',), ("clue Ada accepted", "6 1 1 3", ">", ">It burrows")]
)
@pytest.mark.parametrize("aftermath", [(), ("remove Moth",)])
def test_a_clue_found_after_a_victory_is_kept_for_the_next_xeno(start, finding, aftermath):
    table = start(SHOWDOWN)
    play(table, *WON, *aftermath)
    assert (table.board["clues"], table.board["spent"]) == (2, True)
    assert land(table.position, affray.loads(WORM).data).position.state.clues == 0
    assert "A new hunt" in play(table, *finding)
    assert (table.board["clues"], table.board["spent"]) == (1, False)
    bring(table, WORM)
    assert (state(table).clues, state(table).liber) == (1, ("It burrows",))
    assert GAME.analyst().premise(state(table)) == "with 1 Clue"
    assert "The knights face the Xeno with 1 Clue." in affray.solve(table).assumptions


def test_clues_that_the_gm_carries_over_are_not_cleared_by_the_next_one(start):
    table = start(SHOWDOWN)
    play(table, *WON, "xeno Worm 3 anew=no", 'reveal "It burrows"')
    assert state(table).clues == 3


def test_a_victory_spends_the_clues_though_an_older_xeno_still_lives(start):
    table = start(KNIGHTS)
    play(table, "xeno Gloam 7")
    bring(table, WORM.replace("Worm", "Moth").replace("3", "2") + "clues = 2")
    play(table, *WON)
    bring(table, WORM)
    assert state(table).clues == 0


@pytest.mark.parametrize(("encounter", "verb"), [(WORM, "attack"), (WOLF, "attack"), (HUNT, "next")])
def test_one_who_sits_out_neither_acts_nor_helps_nor_counts(start, encounter, verb):
    pair, table = (start(KNIGHTS + 'tactics = "full"') for _ in range(2))
    play(table, "join Cei")
    for each in (pair, table):
        bring(each, encounter + 'coming = ["Ada", "Bors"]')
    for policy in ("best", "simple"):
        ours, theirs = (affray.simulate(each, policy=policy, runs=200, seed=1) for each in (table, pair))
        assert (ours.outcomes, ours.toll) == (theirs.outcomes, theirs.toll)
    offered = {move.verb for move in table.position.offered(Sight(gm=False, own=frozenset({"Cei"})))}
    assert offered.isdisjoint({"attack", "pass", "next"})
    for line in (f"{verb} who=Cei", f"{verb} who=Ada helpers=Cei"):
        with pytest.raises(AffrayError, match=r"'Cei'\. Choose from: .*Bors"):
            play(table, line)
    assert [knight["name"] for knight in table.board["knights"] if knight["sits_out"]] == ["Cei"]
    assert "Cei is sitting out this" in play(table, "conflict Cei automatic")


def test_a_xeno_may_start_with_hits_in_a_showdown_or_a_hunt(start):
    table = start(KNIGHTS)
    with pytest.raises(AffrayError, match="down with 5 Hits"):
        bring(table, WORM + "hits_taken = 5")
    bring(table, HUNT + "hits_taken = 4")
    assert "It takes 5 Hits, and has taken 4 already" in play(table, "showdown")
    play(table, "attack automatic")
    assert table.outcome == "win"


def test_new_files_and_new_tables_begin_with_one_helper():
    assert (
        affray.loads(template("medievalien")).position.state.rulings.helpers
        == GAME.fresh_rulings["helpers"]
        == 1
    )


@pytest.mark.parametrize("stem", GAME.showcase)
def test_an_example_on_the_home_page_is_a_fair_fight_in_ordinary_play(stem):
    example = affray.load(stem.replace("example", "medievalien")).vary(
        {"tactics": "full", **GAME.fresh_rulings}
    )
    assert 0.57 < affray.simulate(example, policy="simple", runs=4_000, seed=1).outcomes["win"] < 0.83
