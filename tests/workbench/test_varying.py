"""Keys and values, as --vary reads them."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.analysis.sweep import sweep_grid
from affray.analysis.values import read_values, read_varied
from affray.errors import AffrayError, Malformed, TooLarge
from affray.games import TITLES


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("0..3", [0, 1, 2, 3]),
        (" 3 .. 1 ", [3, 2, 1]),
        ("-10..10:10", [-10, 0, 10]),
        ("20..40 step 10", [20, 30, 40]),
        ("20..45 by 10", [20, 30, 40]),
        ("6..2:-2", [6, 4, 2]),
        ("1..2, 8,2", [1, 2, 8]),
        ("D4..d12", ["d4", "d6", "d8", "d10", "d12"]),
        ("d4..d12:2", ["d4", "d8", "d12"]),
        ("d6..3d6", ["1d6", "2d6", "3d6"]),
        ("2d6..3d8", ["2d6", "2d8", "3d6", "3d8"]),
        ("d10 2d8, 4d6", ["d10 2d8", "4d6"]),
        ("d10, d8; 4d6", ["d10, d8", "4d6"]),
        ("easy,Very  Hard", ["easy", "Very Hard"]),
        ("../mine.csv,default", ["../mine.csv", "default"]),
    ],
)
def test_values_are_ranges_dice_and_lists(typed, values):
    assert list(read_values("key", typed)) == values


@pytest.mark.parametrize(
    "typed",
    ["1..", "..4", "1..5:0", "1..d6", "d4..d7", "easy..hard", "1.5..3", "2-7", "1 to 4", "d8 2d6..4d6"],
)
def test_a_broken_range_is_refused_and_never_taken_for_a_word(typed):
    with pytest.raises(Malformed):
        read_values("key", typed)


@pytest.mark.parametrize("values", ["0..1000000", range(10**18), itertools.count()])
def test_an_endless_range_is_refused_without_being_listed(values):
    with pytest.raises(TooLarge, match="10,000"):
        read_values("key", values)


@pytest.mark.parametrize(
    ("key", "told"),
    [
        ("taks.0.level", "Did you mean 'tasks.0.level'"),
        ("level", "Did you mean 'tasks.0.level'"),
        ("tasks.0.levle", "Did you mean 'level'"),
        ("tasks.3.level", "from 0 to 2"),
        ("tasks.0.level.more", "Vary the whole value"),
        ("party.Sergent Maud.attributes.Thews", "Did you mean 'Sergeant Maud'"),
        ("party.0.attributes.Thewz", "Did you mean 'Thews'"),
        ("party.*.trades.Carter", "party.1.trades has no 'Carter'"),
        ("foes.*.attributes.Thews", "foes is empty"),
        ("min_dices", "Did you mean 'min_dice'"),
        ("rulings.min_dices", "Did you mean 'min_dice'"),
        ("game", "cannot be varied"),
    ],
)
def test_a_key_that_names_nothing_is_refused_before_any_work(ford, key, told):
    with pytest.raises(Malformed, match=told):
        sweep_grid(ford, {key: "0..1"})


def test_only_a_plus_adds_an_entry_to_a_table_of_names(ford):
    varied = ford.vary({"party.maud.attributes.THEWS": 1, "party.maud.trades.+St. Bernard": 2})
    assert varied.file.party[0].attributes == {"Dexterity": 3, "Saavy": 3, "Thews": 1}
    assert varied.file.party[0].trades == {"Carter": 1, "St. Bernard": 2}
    assert ford.file.party[0].attributes["Thews"] == 5


def test_a_key_reaches_into_tables_and_lists_written_in_shorthand():
    scenario = affray.loads('game = "donjons"\nParty = { Name = "Ann", attributes = "Thews 2; Saavy 3" }')
    party = scenario.vary({"party.1.attributes.saavy": 5, "party": 2}).file.party
    assert [(sheet.name, sheet.attributes["Saavy"]) for sheet in party] == [("Ann", 3), ("Ann 2", 5)]


@pytest.mark.parametrize(
    "keys", [("min_dice", "rulings.MIN_DICE"), ("party.0.trades.carter", "party.Maud.trades.*")]
)
def test_two_keys_for_one_thing_are_refused(ford, keys):
    with pytest.raises(Malformed, match="vary the same thing"):
        sweep_grid(ford, dict.fromkeys(keys, "0..1"))


def test_a_ruling_alone_runs_through_its_choices_and_a_misspelt_choice_is_refused(ford):
    assert sweep_grid(ford, read_varied(["advantage"])).axes[0].values == ("die", "face", "level")
    with pytest.raises(Malformed, match="Did you mean 'face'"):
        sweep_grid(ford, {"advantage": "die,fase"})


def test_a_misspelt_name_among_the_values_is_refused_but_one_that_a_larger_party_has_is_not(ford):
    with pytest.raises(Malformed, match="Did you mean 'Thews'"):
        sweep_grid(ford, {"tasks.0.attribute": "Saavy,Thewz"})
    assert sweep_grid(ford, {"tasks.0.who": "Sergeant Maud 2", "party": "2..3"}).size == 2


_PARTS = (
    "party foes tasks tests rulings title conflict 0 1 -1 * + +x name attributes level pool dice sfx clues"
)
_PIECES = [*"0179d.,;:=- \n\x00\u0663\xb2\u2026\udc80", "..", "d6", "d12", " step ", "9" * 5000, "true"]
_KEYS = st.lists(st.sampled_from(_PARTS.split()) | st.text(max_size=3), min_size=1, max_size=4).map(".".join)
_VALUES = st.lists(st.sampled_from(_PIECES) | st.text(max_size=2), max_size=7).map("".join)


@pytest.mark.parametrize("game", TITLES)
def test_only_our_own_errors_come_out_of_vary(game):
    scenario = affray.load(game)

    @settings(max_examples=200)
    @given(st.lists(st.builds("{}={}".format, _KEYS, _VALUES) | st.text(), min_size=1, max_size=2))
    def fuzz(options):
        with suppress(AffrayError):
            grid = sweep_grid(scenario, read_varied(options))
            assert grid.variant(grid.size - 1).game == game

    fuzz()


@settings(max_examples=500)
@given(_VALUES)
def test_any_text_gives_distinct_values_or_a_refusal(typed):
    with suppress(AffrayError):
        values = read_values("key", typed)
        assert len(set(values)) == len(values)
