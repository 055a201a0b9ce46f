"""Two things side by side."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import affray
from affray import dawn, donjons
from affray.errors import Malformed
from tests.support import run


def compared(*args):
    return json.loads(run("compare", *args, "--json").stdout)


def test_two_pools_differ_by_exact_fractions():
    both = affray.compare(donjons.odds(1), donjons.odds(2))
    assert both.averages["Successes"].difference == Fraction(1, 3)
    assert both.details["Misfortunes"]["2"].a == 0
    assert both.details["Misfortunes"]["2"].difference == Fraction(1, 36)


def test_totals_line_up_though_each_chart_names_its_own_pool():
    both = affray.compare(dawn.odds("2d8", vs="hard"), dawn.odds("2d4", vs="hard"))
    assert both.averages["Total"].difference == 2 * Fraction(9, 4) - 2 * Fraction(
        35, 8
    )  # a 1 counts for nothing
    assert list(map(int, both.details["Total"])) == sorted(map(int, both.details["Total"]))


def test_a_pool_takes_the_shared_options_unless_it_has_its_own():
    printed = compared("donjons", "4 --advantage 1 --rule advantage=face", "4 --level 3", "--level", "2")
    first = donjons.odds(4, level=2, advantage=1, rulings={"advantage": "face"})
    assert printed["outcomes"]["Success"]["a"] == float(first.outcomes["success"])
    assert printed["outcomes"]["Success"]["b"] == float(donjons.odds(4, level=3).outcomes["success"])


def test_two_scenarios_compare_as_one_scenario_does_under_two_sets_of_changes(ford):
    changed = ford.vary({"advantage": "face", "party.Sergeant Maud.attributes.Thews": 2})
    Path("changed.toml").write_text(changed.to_toml())
    before, after = (affray.solve(scenario).outcomes["win"] for scenario in (ford, changed))
    changes = "advantage=face, party.Sergeant Maud.attributes.Thews=2"
    for sides in (["changed.toml"], [changes], ["advantage=die", changes]):
        assert compared("donjons", *sides)["outcomes"]["win"] == {
            "a": before,
            "b": after,
            "difference": after - before,
        }


def test_the_terminal_shows_both_sides_their_method_and_the_difference():
    printed = run("compare", "donjons", "advantage=die", "advantage=face").stdout
    assert "with advantage=face (exact)" in printed
    assert "win 54.0% 71.8% +17.81 points" in " ".join(printed.split())


def test_two_samples_carry_the_error_of_both(ford):
    first, second = (affray.simulate(ford, runs=1000, seed=seed) for seed in (1, 2))
    assert max(first.error, second.error) < affray.compare(first, second).error < first.error + second.error


def test_a_roll_and_a_conflict_cannot_be_compared(ford):
    with pytest.raises(Malformed, match="two of a kind"):
        affray.compare(donjons.odds(3), ford)


@pytest.mark.parametrize(
    ("args", "told"),
    [
        ("donjons", "Give two scenarios"),
        ("donjons 3 4 --levle 2", "Did you mean '--level'"),
        ("donjons advantge=face", "Did you mean 'advantage'"),
        ("donjons donjons --level 2", "no option here"),
    ],
)
def test_a_muddled_comparison_says_what_is_wrong(args, told):
    assert told in run("compare", *args.split(), status=2).stderr
