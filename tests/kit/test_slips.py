"""A designer's slips are named, and never give a figure for rules that were not meant."""

from typing import Annotated

import pytest

import affray
from affray import kit
from affray.games import plugins
from tests.support import ROOT, run

EXAMPLES = ROOT / "examples" / "games"
TARGET = 5


@pytest.mark.parametrize(
    ("game", "old", "new", "said"),
    [
        ("delve", 'tactic = "heal"', 'tactic = "healing"', "tactic healing, which the game does not have"),
        ("delve", 'Meter("max_hp"', 'Meter("maxhp"', "out of no field. Did you mean 'max_hp'?"),
        ("delve", "Attack, Heal)", "Attack)", "Heal, which is not in the game's moves"),
        ("score", '"win" if', '"victory" if', "ending() gives 'victory'"),
        ("grim", '"failure"', '"fail"', "result_of_face gives 'fail'"),
        ("grim", "    rulings = ", "    _rulings = ", "o game uses the rules in"),
    ],
)
def test_check_game_names_the_slip(tmp_path, game, old, new, said):
    text = (EXAMPLES / f"{game}.py").read_text()
    assert old in text
    (tmp_path / "slip.py").write_text(text.replace(old, new, 1))
    done = run("check-game", tmp_path / "slip.py", status=2)
    assert said in " ".join((done.stdout + done.stderr).split())


def hits(faces):
    return sum(face >= TARGET for face in faces)


def test_a_class_that_is_added_again_sees_a_variable_that_has_changed(monkeypatch):
    def pool(dice: Annotated[int, kit.Number("Dice", 1, 9)] = 3):
        return kit.Reading([6] * dice, hits)

    class Tiny(affray.dawn.Game):
        name, single_roll = "tiny", kit.single_roll(pool)

    monkeypatch.setattr(plugins, "_classes", {})
    for target, none in ((5, "8/27"), (4, "1/8")):
        monkeypatch.setitem(globals(), "TARGET", target)
        affray.add_plugin(Tiny)
        assert str(affray.odds("tiny", 3).outcomes[0]) == none
