"""The text of `solve`, and the policies behind it."""

import json
import re
from pathlib import Path

import pytest

import affray
from affray.analysis.briefing import rounded
from affray.games.medievalien.rulings import Rulings
from affray.kit.rulings import settings
from tests.support import run

KNIGHTS = ", ".join(
    f'{{ name = "{name}", attributes = {{ Fervor = 3, Vigor = 2, Wits = 2 }} }}'
    for name in ("Ada", "Bo", "Cy")
)
HOPELESS = f"""game = "medievalien"
conflict = "showdown"
tactics = "full"
party = [{KNIGHTS}]
foes = [{{ name = "Xeno", lethality = 6 }}]
"""


def rows(printed):
    return dict(re.findall(r"(?m)^  (\w+ \w+) +([<>]?\d+%)", printed))


@pytest.mark.parametrize(
    ("chance", "sampled", "told"),
    [
        (0.354, True, "35%"),
        (0, True, "<1%"),
        (0, False, "0%"),
        (1, True, ">99%"),
        (0.9999, False, ">99%"),
        (0.005, True, "1%"),
        (0.995, False, "99%"),
    ],
)
def test_rounding_never_makes_the_possible_certain(chance, sampled, told):
    assert rounded(chance, sampled=sampled) == told


def test_ordinary_play_leads_on_one_screen_and_the_rest_waits_for_why():
    printed, why = run("solve", "dragons").stdout, run("solve", "dragons", "--why").stdout
    ordinary, best = (affray.solve("dragons", policy=each).outcomes["win"] for each in ("simple", "best"))
    assert list(rows(printed).items()) == [("Ordinary play", rounded(ordinary)), ("Best play", rounded(best))]
    assert len(printed.splitlines()) <= 15
    assert "seed" not in printed and "seed 0" in why and "This assumes" in why
    assert json.loads(run("solve", "dragons", "--json").stdout)["outcomes"]["win"] == best


def test_a_table_that_has_chosen_no_tactics_is_told_what_they_would_give():
    assert "With full tactics, ordinary play wins >99%." in run("solve", "medievalien").stdout
    assert "With full tactics" not in run("solve", "medievalien", "--tactics=plain").stdout


def test_best_play_that_needs_all_night_says_so_and_the_deciding_ruling_has_both_numbers():
    Path("hopeless.toml").write_text(HOPELESS)
    printed, scenario = run("solve", "hopeless.toml").stdout, affray.loads(HOPELESS)
    assert f"Best play takes about {affray.solve(scenario).length:,.0f} exchanges" in printed
    told = r'decides much of this\. (.+): (\S+) with ".+", about (\d+)% with "(.+)"'
    about, now, other, meaning = re.search(told, " ".join(printed.split())).groups()
    key, ruling = next((k, s.ruling) for k, s in settings(Rulings).items() if s.ruling.about == about)
    value = next(word for word, said in ruling.choices.items() if said == meaning)
    assert now == rows(printed)["Ordinary play"]
    switched = affray.solve(scenario.vary({key: value}), policy="simple")
    assert int(other) == pytest.approx(100 * switched.outcomes["win"], abs=3)


def test_no_ruling_is_blamed_for_a_walkover():
    Path("easy.toml").write_text(HOPELESS.replace("party =", "clues = 12\nparty ="))
    assert "ruling" not in run("solve", "easy.toml").stdout


def test_a_game_with_no_choices_has_one_exact_figure_and_no_talk_of_play():
    printed = run("solve", "donjons").stdout
    assert list(rows(printed)) == ["No choices"] and "exact" in printed
    solved = affray.solve("donjons", policy="random", detail=True)
    assert (solved.outcomes, solved.strategy) == (affray.solve("donjons").outcomes, ())


def test_each_command_takes_a_policy_for_each_side():
    sides = ("--policy=simple", "--foe-policy=random", "--json")
    solved = json.loads(run("solve", "dragons", *sides).stdout)
    win = solved["outcomes"]["win"]
    assert (solved["policy"], solved["foe_policy"]) == ("simple", "random")
    assert win > affray.solve("dragons", policy="simple").outcomes["win"] + 0.1
    assert (
        json.loads(run("sweep", "dragons", "--vary=max_exertion=3", *sides).stdout)["cells"][0]["win"] == win
    )
    assert json.loads(run("compare", "dragons", "dragons", *sides).stdout)["outcomes"]["win"]["a"] == win
    tuned = json.loads(run("balance", "dragons", "--target=50%", "--vary=max_exertion=3", *sides).stdout)
    assert tuned["nearest"][0]["outcomes"]["win"] == win
    played = json.loads(run("simulate", "dragons", "--runs=5000", "--seed=1", *sides).stdout)
    assert played["outcomes"]["win"] == pytest.approx(win, abs=2 * played["error"])
    assert "simple" in run("solve", "dragons", "--foe-policy=simpel", status=2).stderr


def test_the_default_runs_fit_the_work_and_are_told():
    assert affray.simulate("dragons", seed=1).runs == 100_000
    long = affray.simulate(affray.loads(HOPELESS), seed=1, workers=1)
    assert long.runs < 100_000 and f"{long.runs:,} runs" in long.method_text
