import json
import os
import subprocess
import sys

import pytest
from prompt_toolkit.document import Document

import affray
from affray.cli.prompting import Moves
from affray.cli.referee import Terminal
from affray.scenarios.reading import examples
from tests.support import run

NASTY = ["[bold]Ann[/]", "<script>x</script>", "=1+1", "Bo\x1b[31mb\x07", ":smile:"]


@pytest.mark.parametrize("name", examples())
def test_auto_plays_every_example_to_its_end_and_repeatably(name):
    first, second = (run("play", name, "--auto", "--seed", 1, "--json").stdout for _ in range(2))
    assert first == second
    assert json.loads(first)["outcome"] in ("win", "lose", "draw")
    assert any(event["kind"] == "end" for event in json.loads(first)["events"])


def test_the_odds_come_before_a_roll_and_the_explanation_after():
    shown = run("play", "donjons", typed="next\n6 5 1 2 2 2\n").stdout
    places = [
        shown.index(part) for part in ("(exact)", "Real dice", "d6:6 (Success)", "[ruling: table=default]")
    ]
    assert places == sorted(places)


def test_play_resumes_or_starts_anew(campaigns):
    run("play", "donjons", typed="note First night")
    assert "First night" in run("play", "donjons").stdout
    assert "First night" not in run("play", "donjons", typed="new").stdout
    assert "First night" not in run("play", "donjons", "--new").stdout
    assert len(campaigns.list()) == 3


def test_a_named_campaign_takes_a_second_scenario_and_a_ruling_on_the_record(campaigns):
    run("play", "donjons", "--blank", "--campaign", "Winter", typed="join Ann")
    run("play", "donjons", "--campaign", "winter", "--rule", "min_dice=0")
    campaign = campaigns.open("Winter")
    assert list(campaign.position.state.characters) == ["Ann", "Sergeant Maud", "Rifleman Tobit"]
    assert "A new ruling. The smallest pool: 0." in campaign.recap()
    solved = json.loads(run("solve", "--campaign", "Winter", "--json").stdout)
    assert solved["outcomes"] == affray.solve(campaign).outcomes


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("nxet", "Did you mean 'next'?"),
        ("task Muad", "Sergeant Maud"),
        ("task levle=2", "Did you mean 'level'?"),
        ("roll", "No roll is waiting"),
        ("next Tobit", "Tobit"),
        ('note "fine"\ntask "never closed', "Line 2: The quote"),
        ("rule advantage dice", "Did you mean 'die'?"),
    ],
)
def test_bad_input_in_a_pipe_stops_it_with_the_cause_and_changes_nothing(campaigns, line, told):
    assert told in run("play", "donjons", typed=f"{line}\nnext", status=2).stderr
    assert campaigns.open("ford").position == affray.load("donjons").position


def test_a_handed_character_plays_their_own_turns(campaigns):
    run("play", "donjons", "--seed", 4, typed="hand Tobit\nnext\nroll 6 6 2 2 2 2\nauto all")
    assert {entry.by for entry in campaigns.open("ford").entries()[3:]} == {"Affray"}
    assert campaigns.open("ford").outcome


def test_completion_offers_the_legal_moves_and_then_their_options(start):
    completer = Moves(Terminal(start("donjons")))

    def offers(typed):
        return [completion.text for completion in completer.get_completions(Document(typed), None)]

    assert "next" in offers("") and "unhide" not in offers("")
    assert offers("task to") == ['"Rifleman Tobit"']
    assert {"Gunsmith", "Rifle", "level="} <= set(offers("odds task Tobit "))
    assert "Carter" not in offers("task Tobit ")


def test_names_stay_plain_text_at_the_terminal_and_in_the_recap(campaigns):
    typed = "".join(f'join "{name}"\n' for name in NASTY) + "state\nlog"
    shown = run("play", "donjons", typed=typed, env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert all(name in shown for name in NASTY if "\x1b" not in name)
    assert "Bo\\x1b[31mb\\x07" in shown and "\x07" not in shown
    recap = run("recap", "ford").stdout
    assert "\\[bold\\]Ann" in recap and "&lt;script&gt;" in recap and "\x1b" not in recap
    assert "\x1b" not in run("roll", "\x1b[2J", "3", status=2).stderr


def test_no_color_gives_no_colour():
    forced = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b[31m" in run("odds", "donjons", 3, env=forced).stdout
    assert "\x1b[3" not in run("odds", "donjons", 3, env=forced | {"NO_COLOR": "1"}).stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf8_still_gets_bars(campaigns, encoding):
    campaigns.start(affray.load("dragons")).do("note 龍")
    done = subprocess.run(
        [sys.executable, "-m", "affray", "play"],
        input=b"solve\n",
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": encoding},
        check=True,
    )
    assert b"####" in done.stdout and not done.stderr


@pytest.mark.parametrize("args", [("odds", "dawn", "5d12"), ("odds", "dawn", "5d12", "--json"), ("schema",)])
def test_a_closed_pipe_ends_quietly(args):
    reads, writes = os.pipe()
    os.close(reads)
    done = subprocess.run(
        [sys.executable, "-m", "affray", *args], stdout=writes, stderr=subprocess.PIPE, check=False
    )
    os.close(writes)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_defence_is_offered_in_groups_and_picked_by_number():
    shown = run("play", "dawn", typed="strike Wren\n2 7\n", env={"COLUMNS": "80"}).stdout
    prompt = shown[shown.index("Attributes") : shown.index("Enter takes")].splitlines()
    assert len(prompt) < 18
    assert "2 Strength d6" in prompt[0]
    assert any("Help from Osric" in line for line in prompt)
    assert "Strength d6 and Stormcalling d8" in shown
