"""Tactics in the commands and the library, and what a designer asks next."""

import csv
import json
from pathlib import Path

import pytest

import affray
from affray import dawn
from affray.errors import Malformed
from tests.support import run

PAIR = """game = "medievalien"
title = "<i>Two</i> $knights$"
conflict = "showdown"
clues = 1
party = [
    { name = "Ada", attributes = { Fervor = 2, Vigor = 1, Wits = 1 } },
    { name = "=Bo", attributes = { Fervor = 2, Vigor = 2, Wits = 1 } },
]
foes = [{ name = "Xeno", lethality = 2 }]
"""


@pytest.fixture
def pair():
    Path("pair.toml").write_text(PAIR)
    return affray.load("pair.toml")


def test_results_are_plain_unless_the_call_or_the_file_says_otherwise(pair):
    plain, full = affray.solve(pair), affray.solve(pair, tactics="full")
    keyed = affray.loads('tactics = "full"\n' + PAIR)
    assert (plain.tactics, full.tactics) == ((), ("assist", "tend", "pass"))
    assert full.outcomes["win"] > plain.outcomes["win"] + 0.1
    assert affray.solve(keyed) == full
    assert affray.solve(keyed, tactics="plain") == plain
    assert affray.sweep(pair, {"clues": [1]}, tactics=["assist", "tend", "pass"])[0].outcomes == full.outcomes
    assert affray.compare(pair, keyed, tactics="plain").outcomes["win"].difference == 0
    assert affray.advise(pair, tactics="assist").left_out == ("tend", "pass")


def test_a_ruling_that_cannot_matter_is_said_not_to(pair):
    idle = "The ruling assist cannot matter here. The tactic assist would bring it in."
    narrated = pair.vary({"assist": "narration"})
    assert idle in run("compare", "pair.toml", "assist=advantage", "assist=narration").stdout
    assert idle in affray.solve(narrated).assumptions
    page = affray.sweep(pair, {"assist": ""})._repr_html_()
    assert idle in page
    assert "This assumes plain play, with no assist, tend or pass." in page
    mattering = affray.compare(pair, narrated, tactics="assist")
    assert (mattering.cautions, mattering.outcomes["win"].difference < -0.1) == ((), True)


def test_a_row_for_each_run_adds_up_to_the_figures(pair):
    told = json.loads(
        run("simulate", "pair.toml", "--runs=500", "--seed=2", "--out=runs.csv", "--json").stdout
    )
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert [row["run"] for row in rows] == [str(number) for number in range(1, 501)]
    assert sum(row["outcome"] == "win" for row in rows) / 500 == told["outcomes"]["win"]
    assert sum(int(row["length"]) for row in rows) / 500 == pytest.approx(told["length"])
    assert sum(int(row["out.=Bo"]) for row in rows) / 500 == told["out"]["=Bo"]
    with pytest.raises(Malformed, match=r"must end in \.csv"):
        affray.simulate(pair, out="runs.json")


def test_detail_adds_the_spread_who_goes_out_and_the_play(pair):
    solved = affray.solve(pair, detail=True)
    assert solved.outcomes == affray.solve(pair).outcomes
    assert sum(n * chance for n, chance in solved.lengths.items()) == pytest.approx(solved.length, rel=0.02)
    assert solved.lasts(0.1) < solved.length < solved.lasts(0.99)
    assert min(solved.out["Ada"], solved.out["=Bo"]) >= solved.outcomes["lose"] - 0.02
    assert solved.strategy


def test_play_keeps_the_tactics_that_it_was_given(pair, campaigns):
    played = json.loads(run("play", "pair.toml", "--auto", "--seed=1", "--tactics=assist", "--json").stdout)
    assert played["tactics"] == ["assist"]
    assert affray.solve(campaigns.start(pair)).tactics == ()
    assert "assist, tend, pass" in run("play", "pair.toml", "--tactics=tnd", status=2).stderr.replace(
        " and", ","
    )
    assert len(campaigns.list()) == 2


def test_a_name_works_and_anything_else_gets_our_own_error(campaigns):
    assert affray.solve("donjons") == affray.solve(affray.load("donjons"))
    assert affray.compare("donjons", "donjons").outcomes["win"].difference == 0
    assert len(affray.sweep("donjons", {"tasks.0.level": "1..2"})) == 2
    for ask, named in (
        (lambda: affray.sweep(campaigns.start(affray.load("donjons")), {"party": [1]}), "not Campaign"),
        (lambda: affray.simulate("donjons", policy="bset"), "Did you mean"),
        (lambda: affray.simulate("donjons", policy=None), "policy"),
        (lambda: affray.advise(7), "not int"),
        (lambda: affray.autoplay("donjons"), "needs a campaign"),
        (lambda: affray.solve("donjons", tactics=3), "tactic"),
    ):
        with pytest.raises(Malformed, match=named):
            ask()


def test_results_show_in_a_notebook_with_users_words_as_text(pair):
    solved, swept = affray.solve(pair), affray.sweep(pair, {"clues": "0..1"})
    for result in (solved, swept, affray.compare(pair, pair), affray.advise(pair)):
        assert f"{100 * solved.outcomes['win']:.1f}%" in result._repr_html_()
        assert "<i>" not in result._repr_html_()
    assert "&lt;i&gt;Two&lt;/i&gt; <span>$</span>knights" in swept._repr_html_()
    assert solved.figure().axes[0].patches[0].get_width() == solved.outcomes["win"]
    assert swept.figure().axes[0].lines[0].get_ydata()[1] == solved.outcomes["win"]
    odds = dawn.odds("2d8", vs="hard")
    assert odds.figure().axes[0].patches[0].get_width() == float(odds.outcomes["win"])
    assert "(exact)" in odds._repr_html_()
    assert sorted(path.name for path in Path().iterdir()) == ["pair.toml"]
