import json
from collections import Counter

import pytest
from scipy.stats import chisquare

from affray.dice.pools import SIZES
from affray.dice.sources import Dice
from affray.games import TITLES, find_single_roll
from tests.support import run


@pytest.mark.parametrize("size", SIZES)
def test_each_die_size_is_fair(size):
    faces = Dice(seed=size).roll([size] * 60_000)
    singly, in_pairs = Counter(faces), Counter(zip(faces[::2], faces[1::2], strict=True))
    assert sorted(singly) == list(range(1, size + 1)) and len(in_pairs) == size**2
    assert chisquare(list(singly.values())).pvalue > 0.001
    assert chisquare(list(in_pairs.values())).pvalue > 0.001


def test_unseeded_dice_come_from_the_system(monkeypatch):
    monkeypatch.setattr("random._urandom", lambda count: bytes(count))
    assert Dice().roll([12] * 5) == (1,) * 5


def test_a_pool_and_its_options_need_no_quotes():
    loose = run(
        "roll", "dawn", "d8", "d6", "--vs", "very", "easy", "d6", "--faces", 8, 2, "--seed", 1, "--json"
    )
    quoted = run("roll", "dawn", "--faces", "8 2", "d8 d6", "--vs=very easy d6", "--seed", 1, "--json")
    assert json.loads(loose.stdout) == json.loads(quoted.stdout)


@pytest.mark.parametrize(
    ("args", "told"),
    [
        (("roll", "donjons", 3, "--levle", 2), "Did you mean '--level'?"),
        (("roll", "donjons", 3, "--clues", 2), "Unknown option for donjons '--clues'"),
        (("roll", "donjons", 3, "--level"), "--level needs a value"),
        (("odds", "donjons", 3, "--faces", "1 2 3"), "Unknown option"),
        (("odds", "donjons"), "affray odds donjons 4 --level 2"),
        (("odds", "donjons", "3d8"), "not a pool of d6"),
        (("odds", "donjons", 3, "--rule", "min_dice"), "KEY=VALUE"),
        (("odds",), "The game is missing"),
        (("roll", "dawn", "d8", "--seed", "x"), "--seed"),
        (("rules", "down"), "Did you mean 'dawn'?"),
        (("solve", "nowhere.toml"), "There is no file 'nowhere.toml'"),
    ],
)
def test_bad_input_exits_with_one_message(args, told):
    done = run(*args, status=2)
    assert told in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout


@pytest.mark.parametrize("game", TITLES)
def test_rules_lists_every_ruling(game):
    shown = run("rules", game).stdout
    assert all(f"{key} = " in shown for key in vars(find_single_roll(game).rulings()))


@pytest.mark.parametrize("game", TITLES)
def test_a_roll_imports_nothing_heavy(game):
    opposed = ("--technique", 9, "--vs", 9) if game == "dragons" else ()
    report = run(
        "roll", game, find_single_roll(game).example["pool"], *opposed, env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = {line.split()[-1] for line in report.stderr.splitlines()}
    assert "rich" in imported and not imported & {
        "numpy",
        "pydantic",
        "annotated_types",
        "sqlite3",
        "prompt_toolkit",
        "typer",
    }


def test_a_roll_can_follow_the_flags_that_all_commands_share(tmp_path):
    assert json.loads(run("--data", tmp_path, "roll", "--json", "dawn", "d8").stdout)["dice"] == [8]
    assert "--vs-faces" in run("roll", "--help").stdout
