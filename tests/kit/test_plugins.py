"""A designer's game gets every command, and only the person who runs Affray loads one."""

import json
import shutil
from fractions import Fraction

import pytest

import affray
from affray.errors import AffrayError, Unavailable
from affray.games import find_game, find_single_roll
from affray.games.built_in import BUILT_IN
from tests.support import ROOT, run, said

EXAMPLES = ROOT / "examples" / "games"
HOUSE_RULE = """
from affray import medievalien

class Ruled(medievalien.Rulings):
    def assistance(self, *given):
        return super().assistance(*given)

class Changed(medievalien.Game):
    name = "changed"
    rulings = Ruled

class Endless(medievalien.Game):
    name = "endless"
    def outcome(self, state):
        return "draw" if state.outcome else None
"""


@pytest.fixture
def plugins(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(EXAMPLES))


@pytest.fixture
def changed(tmp_path):
    """The example `score`, with some of its text replaced."""

    def write(old, new):
        text = (EXAMPLES / "score.py").read_text()
        assert old in text
        (tmp_path / "score.py").write_text(text.replace(old, new, 1))
        return tmp_path / "score.py"

    return write


@pytest.mark.parametrize("game", [*BUILT_IN, "score", "skirmish", "grim", "salvage", "standoff", "delve"])
def test_every_game_keeps_the_contract(plugins, game):
    from affray.analysis.contract import checks

    assert len(list(checks(find_game(game)))) == 5


def test_the_action_roll_has_its_published_odds(plugins):
    odds = find_single_roll("score").odds
    assert odds(0).to_json()["outcomes"] == {"Success": "1/36", "Partial": "2/9", "Failure": "3/4"}
    assert odds(2).to_json()["outcomes"] == {
        "Critical": "1/36",
        "Success": "5/18",
        "Partial": "4/9",
        "Failure": "1/4",
    }


def test_a_plugin_is_solved_in_worker_processes():
    swept = run("sweep", "score", "--plugin", EXAMPLES, "--vary", "doom=2,6", "--workers", 2, "--json")
    assert "0.80332482" in swept.stdout


def test_a_roll_follows_a_roll_with_real_dice_and_undo(plugins, start):
    campaign = start("skirmish")
    campaign.do("strike lunge")
    assert [bar.chance for bar in campaign.odds().bars] == [Fraction(1, 2)] * 2
    campaign.roll("11")
    campaign.do('rename Ogre "Big Ogre"')
    assert "Big Ogre: HP goes from 24 to 16." in said(campaign.roll("5"))
    campaign.undo()
    campaign.undo()
    assert campaign.position.state.characters["Ogre"].hp == 24
    campaign.do("strike")
    campaign.do("remove Hale")
    assert not campaign.waiting
    affray.autoplay(campaign)
    assert campaign.outcome in ("win", "lose")


def test_a_hidden_foes_numbers_stay_off_the_plain_board(plugins, start):
    campaign = start("skirmish")
    campaign.do("hide Ogre")
    game, state = campaign.position.game, campaign.position.state
    assert "HP 24" in json.dumps(game.board(state, True)) and "24" not in json.dumps(game.board(state, False))


def test_a_house_rule_reaches_the_roll_and_the_solver(plugins):
    plain, grim = (find_single_roll(game) for game in ("medievalien", "grim"))
    assert (
        plain.roll(1, faces="4").to_json()["outcome"]
        != "failure"
        == grim.roll(1, faces="4").to_json()["outcome"]
    )
    assert grim.odds(1).outcomes["failure"] == Fraction(2, 3)
    wins = [
        affray.solve(affray.load(game)).outcomes["win"] for game in ("medievalien", "grim", "medievalien")
    ]
    assert wins[0] == wins[2] > wins[1] + 0.1


def test_a_fast_solver_steps_aside_for_a_rule_that_it_restates(tmp_path, monkeypatch):
    (tmp_path / "rules.py").write_text(HOUSE_RULE)
    monkeypatch.setenv("AFFRAY_PLUGINS", str(EXAMPLES))
    affray.add_plugin(tmp_path / "rules.py")
    assert [find_game(name).analyst() is None for name in ("grim", "changed", "endless")] == [
        False,
        True,
        True,
    ]


def test_a_new_game_works_as_it_is_written(tmp_path):
    run("new-game", "Heist", cwd=tmp_path)
    assert "heist keeps the contract" in run("check-game", "heist.py", cwd=tmp_path).stdout
    assert "already exists" in run("new-game", "heist", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("stress=min(9, ", "stress=max(10, ", "stress '10', and it must be less than or equal to 9"),
        ("@kit.record\nclass Crew", "class Crew", "Write @kit.record"),
        ("= reading.value", "= reading.valve", "at line 67. AttributeError"),
        (
            '"lose" if self.danger >= self.doom else None\n',
            "None\n    def acting(self): return ()\n",
            "somebody to act",
        ),
        ("progress + progress", "progress + __import__('random').randint(0, 999)", "not repeatable"),
        (
            "    def ending",
            "    def fallen(self): return ()\n    def ending",
            "Clocks.fallen overrides nothing",
        ),
        ("    foes = False", "    party_plays = max", "Did you mean party_play?"),
        (
            "    def ending",
            "    result: int = 0\n    def ending",
            "Clocks.result collides with the kit's own",
        ),
        ("    rating:", '    name: Annotated[str, kit.Name("Name")] = ""\n    rating:', "Crew.name collides"),
        (
            "    rating:",
            '    die: Annotated[int, kit.Die("Die", sizes=[6, 8])] = 4\n    rating:',
            "default of Crew.die",
        ),
        (
            "    rating:",
            '    die: Annotated[int, kit.Die("Die", (6, 8))] = 6\n    rating:',
            "sizes of Crew.die",
        ),
        ("return action_roll(state", "return kit.Reading([0], sum) or (state", "No die has 0 sides"),
        ("return action_roll(state", "return kit.Reading([6] * 400, sum) or (state", "at most 300"),
        ("return action_roll(state", "return kit.Reading([6], read, []) or (state", "cannot be weighed"),
        (
            "        return replace(state, progress",
            "        replace(state, progress",
            "must return the next table",
        ),
        (
            "    foes = False",
            "    party_play = lambda table, who: Act(who='X')",
            "gives no action that Linnet may",
        ),
    ],
)
def test_check_game_says_what_fails(changed, old, new, told):
    assert told in run("check-game", changed(old, new), status=2).stderr


def test_a_plugin_that_fails_is_named_with_its_line_and_the_others_work(changed):
    broken = changed("class Result(Enum):", "class Result(Enum)")
    done = run("odds", "grim", 2, "--plugin", broken, "--plugin", EXAMPLES / "grim.py")
    assert f"{broken} did not load, at line 11. SyntaxError" in done.stderr and "Succeeds" in done.stdout


def test_a_game_is_loaded_from_an_installed_package(tmp_path):
    shutil.copy(EXAMPLES / "score.py", tmp_path / "clocks.py")
    (tmp_path / "clocks-1.dist-info").mkdir()
    (tmp_path / "clocks-1.dist-info" / "METADATA").write_text("Name: clocks\nVersion: 1\n")
    (tmp_path / "clocks-1.dist-info" / "entry_points.txt").write_text(
        "[affray.games]\nscore = clocks:Score\n"
    )
    assert "Critical" in run("roll", "score", 2, "--faces", "6 6", cwd=tmp_path).stdout


def test_a_file_cannot_load_code(campaigns):
    for text in (
        f'game = "{EXAMPLES / "score.py"}"',
        f'game = "dawn"\nplugin = "{EXAMPLES}"',
        'game = "score"',
    ):
        with pytest.raises(AffrayError, match="Unknown"):
            affray.loads(text)


def test_a_campaign_whose_plugin_is_missing_or_unfit_is_listed_refused_and_left_whole(
    plugins, start, campaigns, changed, monkeypatch
):
    campaign = start("score")
    campaign.do("act Linnet push")
    before = campaign.export()
    for path, told in (
        ("", "'score', which is not loaded"),
        (changed("0, 4)", "0, 1)"), "no longer fits the plug-in 'score'"),
    ):
        monkeypatch.setenv("AFFRAY_PLUGINS", str(path))
        assert campaign.name in run("campaigns").stdout
        with pytest.raises(Unavailable, match=told):
            campaigns.open(campaign.id)
    monkeypatch.setenv("AFFRAY_PLUGINS", str(EXAMPLES))
    assert campaigns.open(campaign.id).export() == before


def test_a_misspelt_house_rule_is_refused(tmp_path):
    (tmp_path / "grim.py").write_text(
        (EXAMPLES / "grim.py").read_text().replace("def result_of", "def resault_of")
    )
    assert "Did you mean result_of_face?" in run("check-game", tmp_path / "grim.py", status=2).stderr


def test_an_error_in_a_plugins_rules_is_told_by_its_line(changed):
    broken = changed("= reading.value", "= reading.valve")
    assert "fails, at line 67. AttributeError" in run("solve", "score", "--plugin", broken, status=2).stderr


def test_no_wins_in_a_hundred_leaves_room_for_a_few(changed):
    told = run("check-game", changed('"win" if self.progress', '"lose" if self.progress')).stdout
    assert "wins 0% of the example, sampled: within 3.7 points" in told


def test_a_house_rule_that_overrides_nothing_is_owned_up_to_by_any_command(tmp_path):
    idle = (EXAMPLES / "grim.py").read_text().replace("result_of_face", "judge_die")
    (tmp_path / "grim.py").write_text(idle)
    assert "GrimRulings.judge_die overrides nothing" in run("odds", "grim", 1, "--plugin", tmp_path).stderr
