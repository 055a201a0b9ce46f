"""Solving a grid, and what is written of it."""

import csv
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import affray
from affray.analysis.grid import knobs_of
from affray.analysis.threads import one_thread
from affray.errors import Malformed, StorageError, TooLarge, Unavailable
from affray.games import TITLES
from tests.support import run


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("game", TITLES)
def test_a_cell_on_any_worker_equals_solve_on_the_same_scenario(game):
    scenario = affray.load(game)
    knob = knobs_of(scenario)[0]
    swept = affray.sweep(scenario, {knob.key: knob.values[:2]}, workers=2)
    assert [cell.values for cell in swept] == [{knob.key: value} for value in knob.values[:2]]
    for cell in swept:
        with one_thread():
            solved = affray.solve(affray.loads(scenario.vary(cell.values).to_toml()))
        assert (cell.outcomes, cell.method, cell.toll) == (solved.outcomes, solved.method, solved.toll)


def test_the_command_writes_every_format_and_prints_the_grid(ford):
    outs = [part for suffix in ("csv", "json", "png", "svg") for part in ("--out", f"grid.{suffix}")]
    Path("grid.csv").write_text("from last time")
    vary = ("--vary", "Tasks.0.Level=1..3", "--vary", "party=1,2")
    printed = run("sweep", "donjons", *vary, "--rule", "advantage=face", *outs).stdout

    rows = read_csv("grid.csv")
    assert list(rows[0])[:6] == ["Tasks.0.Level", "party", "win", "lose", "draw", "method"]
    assert [(row["Tasks.0.Level"], row["party"]) for row in rows] == [(a, b) for a in "123" for b in "12"]
    solved = json.loads(run("solve", "donjons", "--rule", "advantage=face", "--json").stdout)
    assert float(rows[1]["win"]) == solved["outcomes"]["win"]
    assert json.loads(Path("grid.json").read_text())[1]["win"] == solved["outcomes"]["win"]

    assert (rows[0]["win"], rows[0]["method"]) == ("", "impossible")
    assert "Rifleman Tobit" in rows[0]["problem"]
    assert Path("grid.png").read_bytes().startswith(b"\x89PNG")
    for shown in (printed, " ".join(filter(None, svg_texts("grid.svg")))):
        assert all(part in shown for part in ("Tasks.0.Level", "71.8%", "n/a", "Exact", "advantage=face"))
    assert not list(Path().glob(".*.part"))


def test_json_is_one_object_with_the_rulings_that_were_not_varied():
    printed = json.loads(run("sweep", "donjons", "--vary", "advantage", "--json").stdout)
    assert printed["varied"] == {"advantage": ["die", "face", "level"]}
    assert printed["rulings"] == {"table": "default", "min_dice": "1"}
    assert [cell["method"] for cell in printed["cells"]] == ["exact"] * 3


def test_a_grid_with_no_possible_cell_is_a_refusal(ford):
    with pytest.raises(Malformed, match=r"Every cell is impossible.*tasks.0.level"):
        affray.sweep(ford, {"tasks.0.level": "-2..-1"})


def test_a_grid_past_the_limit_is_refused_before_any_work(ford):
    heard = []
    with pytest.raises(TooLarge, match="1,000,000 cells"):
        affray.sweep(ford, {f"tasks.{task}.level": "1..100" for task in range(3)}, progress=heard.append)
    assert not heard


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--out grid.xlsx", "must end in .csv"),
        ("--out nowhere/grid.csv", "cannot be written"),
        ("--vary tasks.1.level=1..2 --vary tasks.2.level=0..20 --out grid.png", "a panel for each"),
        ("--vary tasks.1.level=0..20 --chart lines --out grid.png", "a line for each"),
    ],
)
def test_what_could_not_be_saved_is_refused_before_any_work(options, told, data_folder):
    assert told in run("sweep", "donjons", "--vary", "tasks.0.level=1..2", *options.split(), status=2).stderr
    assert not data_folder.exists()


def test_users_text_stays_text_in_a_spreadsheet_and_a_chart(ford):
    deeds = ["=1+1", "@SUM(A1)", "$\\frac$ <b>", "red\x1b[31m", "Zoë 龍"]
    swept = affray.sweep(ford.vary({"title": "$x^$"}), {"tasks.0.deed": deeds, "tasks.0.level": [-1, 1]})
    swept.save("grid.csv")
    rows = read_csv("grid.csv")
    assert [row["tasks.0.deed"] for row in rows[::2]] == [
        "'=1+1",
        "'@SUM(A1)",
        deeds[2],
        "red\\x1b[31m",
        deeds[4],
    ]
    assert rows[0]["tasks.0.level"] == "-1"
    for chart in ("heat", "lines"):
        swept.save("grid.svg", chart=chart)
        assert {"$x^$", "$\\frac$ <b>", "red\\x1b[31m", "Zoë 龍"} <= set(svg_texts("grid.svg"))


def test_a_third_key_gives_a_panel_for_each_value(ford):
    affray.sweep(ford, {"tasks.0.level": "1..2", "min_dice": "0..1", "advantage": "die,face"}).save(
        "grid.svg"
    )
    assert {"advantage = die", "advantage = face"} <= set(svg_texts("grid.svg"))


def test_a_save_that_fails_leaves_the_old_file_whole(ford, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    Path("grid.csv").write_text("from last time")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(StorageError, match="No space left"):
        affray.sweep(ford, {"min_dice": "0..1"}).save("grid.csv")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("grid.csv", "from last time")]


def test_a_chart_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(Unavailable, match=r'pip install "\.\[charts\]"'):
        affray.odds_table("donjons").save("sheet.png")


@pytest.mark.parametrize("game", TITLES)
def test_each_game_has_a_sheet_of_exact_odds(game):
    printed = json.loads(run("odds", game, "--table", "--json", "--out", "sheet.csv").stdout)
    chances = affray.odds_table(game).chances
    for rows in (printed["cells"], read_csv("sheet.csv")):
        assert [float(row["chance"]) for row in rows] == [float(chance) for chance in chances.values()]
        assert {row["method"] for row in rows} == {"exact"}


def test_the_sheet_agrees_with_the_odds_of_one_roll():
    from affray import donjons

    assert affray.odds_table("Donjons & Dragoons").chances["5d6", "2"] == donjons.odds(5, level=2).passes
    assert "53.9%" in run("odds", "donjons", "--table").stdout
