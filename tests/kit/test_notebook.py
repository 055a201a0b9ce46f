"""A designer who keeps one process open, and edits."""

import sys

import pytest

import affray
from affray.games import plugins
from tests.support import ROOT, run

SCORE = (ROOT / "examples" / "games" / "score.py").read_text()
IMPORTING = SCORE.replace("from affray import kit", "import faces as own\nfrom affray import kit").replace(
    "kept >= 4", "kept >= own.PARTIAL"
)


@pytest.fixture(autouse=True)
def nothing_added(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", "")
    monkeypatch.setattr(plugins, "_classes", {})
    yield
    sys.modules.pop("faces", None)


def failure(game="score"):
    return affray.odds(game, 1).to_json()["outcomes"]["Failure"]


def written(folder, text, partial=4):
    folder.mkdir(exist_ok=True)
    (folder / "faces.py").write_text(f"PARTIAL = {partial}\n")
    (folder / "game.py").write_text(text)
    return folder / "game.py"


def test_an_edited_file_is_taken_in_when_it_is_added_again_even_by_an_old_scenario(tmp_path):
    affray.add_plugin(written(tmp_path, SCORE))
    scenario, game = affray.load("score"), plugins.loaded()["score"]
    before = affray.solve(scenario).outcomes["win"]
    affray.add_plugin(tmp_path / "game.py")
    assert plugins.loaded()["score"] is game
    affray.add_plugin(written(tmp_path, SCORE.replace("kept >= 4", "kept >= 2")))
    assert failure() == "1/6"
    assert affray.solve(scenario).outcomes["win"] == affray.solve("score").outcomes["win"] > before + 0.1


def test_a_file_beside_it_is_imported_and_its_edits_taken_in(tmp_path):
    affray.add_plugin(written(tmp_path, IMPORTING))
    assert failure() == "1/2" and str(tmp_path) not in sys.path
    affray.add_plugin(written(tmp_path, IMPORTING, 2))
    assert failure() == "1/6"
    assert [list(files) for files in plugins.sources()] == [["game.py", "faces.py"]]


def test_two_plugins_each_have_their_own_file_of_one_name(tmp_path):
    affray.add_plugin(written(tmp_path / "one", IMPORTING))
    affray.add_plugin(written(tmp_path / "two", IMPORTING.replace('"score"', '"other"'), 2))
    assert (failure(), failure("other")) == ("1/2", "1/6")


def test_an_error_in_a_file_beside_it_is_told_by_that_files_line(tmp_path):
    path = written(tmp_path, IMPORTING, "1 / 0")
    assert "at line 1 of faces.py. ZeroDivisionError" in run("check-game", path, status=2).stderr


def test_a_class_from_a_cell_is_played_here_and_the_last_added_has_the_name(tmp_path):
    for lowest, fails in ((4, "1/2"), (2, "1/6")):
        cell = {"__name__": "__main__"}
        exec(SCORE.replace("kept >= 4", f"kept >= {lowest}"), cell)
        affray.add_plugin(cell["Score"])
        assert failure() == fails
    assert affray.simulate("score", runs=300, seed=1, policy="simple", workers=2).runs == 300
    affray.add_plugin(written(tmp_path, SCORE))
    assert failure() == "1/2"


def test_any_games_single_roll_has_a_library_call():
    affray.add_plugin(ROOT / "examples" / "games" / "salvage.py")
    assert affray.roll("salvage", 2, skill=1, gear=0, faces="6 1 / 6").reading == (2, 1, 0)
    assert "(exact)" in affray.odds("salvage", 2)._repr_html_()
    assert affray.odds("dawn", "d8 d6", vs="2d6").to_json() == affray.dawn.odds("d8 d6", vs="2d6").to_json()
    with pytest.raises(affray.AffrayError, match=r"Did you mean .?skill"):
        affray.odds("salvage", 2, skil=1)


def test_a_full_game_with_no_single_roll_adds_dice_up_and_one_with_no_example_says_so(tmp_path):
    (file := tmp_path / "bare.py").write_text(
        "from affray import kit\nfrom affray.kit.full import Game\n\n\n"
        "class Bare(Game):\n    name = 'bare'\n    state = kit.Conflict\n"
    )
    assert "16.7%" in run("odds", "bare", "2d6", "--plugin", file).stdout
    assert "has no example" in run("solve", "bare", "--plugin", file, status=2).stderr
