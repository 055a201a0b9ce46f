"""Pools, faces and lines as people and their keyboards really type them."""

import os
import re
import subprocess
import sys
import unicodedata

import pytest

from affray import dawn, limits, words
from affray.analysis.balance import read_target
from affray.analysis.values import read_values
from affray.dice.faces import read_faces
from affray.dice.pools import pool_notes, read_d6, read_labelled_pool
from affray.engine.forms import form
from affray.engine.lines import parse_line, read_line
from affray.errors import Malformed
from affray.formats.tokens import tokens
from affray.games.medievalien.notation import read_attack
from affray.table.one_roll import odds_of
from tests.support import run


def wide(text):
    """As a Japanese keyboard types it."""
    return "".join("\u3000" if c == " " else chr(ord(c) + 0xFEE0) for c in text)


@pytest.mark.parametrize(
    ("pool", "told"),
    [
        ("W10 2d8", "Write it as 'd10'"),
        ("2w6 d8", "Write it as '2d6'"),
        ("d8 k12", "Write it as 'd12'"),
        ("d8 \u04346", "Write it as 'd6'"),
        ("d8 T20", "Dice are d4"),
        ("d8 x2 d6", "Write '2d8'"),
        ("d6 x 4", "Write '4d6'"),
        ("4 \xd7 d10", "Write '4d10'"),
        ("2d8*2", "Write '4d8'"),
        ("d8 sword x2", "'x2' multiplies"),
        ("3d8 kh2", "not a die"),
        ("d8 8Agility", "not a die"),
        ("d8! d6! d4", "do not explode"),
        (wide("d8!d6"), "do not explode"),
    ],
)
def test_what_looks_like_dice_is_never_dropped(pool, told):
    with pytest.raises(Malformed, match=re.escape(told)):
        read_labelled_pool(pool)


@pytest.mark.parametrize(
    "pool",
    [
        "d8 M16 d6",
        "d8 K9 d6",
        "d8 3rd degree burns d6",
        "d8 10-foot pole d6 30ft",
        "Professor X d8 d6",
        "d8 d6! take that d4",
        "d8 d6 ! d4",
        wide("d8,D6!go"),
        "d\u0668\u060c d\u0666",
        "d8\u3001\u200bd6",
    ],
)
def test_labels_comments_and_keyboards_leave_the_dice_alone(pool):
    assert read_labelled_pool(pool)[0] == (8, 6) and not pool_notes(pool)


def test_a_bare_number_among_words_is_a_die_with_a_note():
    assert read_labelled_pool("d10 d8 jump 10 feet")[0] == (10, 8, 10)
    assert "10 is read as a d10" in pool_notes("d10 d8 jump 10 feet")[0]
    assert not pool_notes("8 8 d10")


def test_one_roll_gives_the_note_too():
    assert "10 is read as a d10" in run("roll", "dawn", "d10 d8 jump 10 feet").stdout
    assert "4 is read as a d4" in run("odds", "dawn", "3d8", "--vs", "hard 4", "--json").stdout
    assert "10 is read as a d10" in odds_of("dawn", "d10 d8 jump 10 feet", {}, {})["charts"][0]["note"]


def test_both_sides_are_never_one_pool():
    assert dawn.odds("d8 Bonus vs undead d6").to_json()["dice"] == [8, 6]
    with pytest.raises(Malformed, match="both sides"):
        dawn.odds("2d8 vs 2d6")


def test_pools_of_d6():
    assert [read_d6(pool, "it") for pool in (wide("3d6"), "\u0663", "3 D 6 ! go")] == [3, 3, 3]
    with pytest.raises(Malformed, match="'3d6'"):
        read_d6("3W6", "it")


def test_only_a_d10_shows_a_nought():
    assert read_faces("0 5", (10, 8)) == read_faces(wide("0,5 ! phew"), (10, 8)) == (10, 5)
    with pytest.raises(Malformed, match="d8 and cannot show"):
        read_faces("5 0", (10, 8))


@pytest.mark.parametrize(
    "quotes",
    ["\u2018\u2019", "\u201e\u201c", "\u201d\u201d", "\xab\xbb", "\xbb\xab", "「」", '\u201c"', wide('""')],
)
def test_any_quotes_hold_a_story_which_keeps_its_characters(start, quotes):
    story = f"She\u2019s out of the cloud! \u2014 {wide('3')}"
    position = start("dragons").position
    assert read_line(position, f"assault {story.join(quotes)}") == read_line(position, f'assault "{story}"')
    assert [token.text for token in tokens(story.join(quotes))] == [story]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ('attack Wren ! over the "wall', "attack Wren"),
        ("attack Wren! over the wall", "attack Wren"),
        ("attack Wren d8! take that", "attack Wren d8"),
        (wide("attack Wren 2d8 ! go"), "attack Wren 2d8"),
        (wide("attack who=Wren dice=d8"), "attack Wren d8"),
        ("attack\tWren\xa0d8", "attack Wren d8"),
        ('attack "Wr" "The Dr"', "attack Wren Sexton"),
        ("attack Wren +Lore", "attack Wren Intelligence Stormcalling Expelled Lore"),
        ('attack + "Lore" Wren', "attack Wren Intelligence Stormcalling Expelled Lore"),
        ("attack Wren traits=+Lore", "attack Wren Intelligence Stormcalling Expelled Lore"),
        ("attack Wren +Lore +d6", "attack Wren Intelligence Stormcalling Expelled Lore d6"),
        ("attack Wren Agility +Lore", "attack Wren Agility Lore"),
    ],
)
def test_a_line_means_what_its_plain_form_does(start, line, meant):
    position = start("dawn").position
    assert position.bind(*read_line(position, line)) == position.bind(*read_line(position, meant))


def test_a_plus_adds_to_the_usual_dice(start):
    campaign = start('game = "dawn"\n[[party]]\nname = "Bo"\npool = "2d8"')
    position = campaign.position
    assert [position.bind(*read_line(position, f"test Bo {dice} hard")).dice for dice in ("+d6", "d6")] == [
        "2d8 d6",
        "d6",
    ]


@pytest.mark.parametrize(
    ("line", "told"),
    [("d8! d6!", "explode"), ("W10", "'d10'"), ("d8 x2", "'2d8'"), ("+Lroe", "fits nothing")],
)
def test_a_line_refuses_what_a_pool_does(start, line, told):
    with pytest.raises(Malformed, match=told):
        read_line(start("dawn").position, f"attack Wren {line}")


def test_a_form_notes_a_bare_number(start):
    position = start("dawn").position
    fields = form(position.moves["attack"], position.state, {"who": "Wren", "dice": "d8 jump 10 feet"})
    assert [field.key for field in fields if "d10" in str(field.to_json().get("notes"))] == ["dice"]


def test_a_weapons_reach_and_tag_come_from_any_keyboard():
    assert read_attack("Crook 0\u20131 \uff03Hooked") == read_attack("Crook 0-1 #Hooked")


def test_the_workbench_reads_any_keyboard():
    assert read_values("clues", wide("1..3,5")) == (1, 2, 3, 5)
    assert read_target(wide("70%")) == 0.7


def test_a_difficulty_in_wide_letters_keeps_its_dice():
    assert dawn.odds("3d8", vs=wide("hard d6 rain")).to_json()["vs"] == [10, 10, 6]


def test_a_plus_or_an_apostrophe_can_still_start_a_name(start):
    position = start("dawn").position
    assert read_line(position, "complicate Osric +Luck")[1]["complication"] == "+Luck"
    assert read_line(position, "note \u2019Tis the Ross\u2019")[1] == {"text": "\u2019Tis the Ross\u2019"}


def test_only_a_lone_bare_number_needs_a_note(start):
    assert "4 is read as a d4" in start("dawn").do("attack Wren Sexton 4")[0].text
    assert not parse_line(start("dawn").position, "foe Duke 8 8 10").notes


def test_the_terminal_notes_a_bare_number_and_always_has_help(campaigns):
    typed = f'help opportunity\n! a remark\nodds attack "Wr"\nattack Wren Sexton 4\n{wide("undo ! oops")}\n'
    told = run("play", "dawn", typed=typed).stdout
    assert "Not now:" in told and "4 is read as a d4" in told


def test_a_phones_dash_and_quotes_on_the_command_line():
    told = run("odds", "dawn", "\u201cd10", "2d8\u201d", "\u2014vs", "\u2018hard\u2019").stdout
    assert "d10 2d8 against 2d10" in told


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_pipe_carries_any_name_where_the_system_would_use_a_code_page(campaigns, encoding):
    campaigns.start("donjons").do("note 龍")
    done = subprocess.run(
        [sys.executable, "-m", "affray", "play"],
        input="note Zoë\nlog\n".encode(encoding),
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    assert "龍" in done.stdout.decode() and "Zoë" in done.stdout.decode()


@pytest.mark.parametrize("marks", [limits.TEXT_CHARS // 2 - 1, 70_000])
def test_no_long_run_of_marks_is_ever_normalised(start, monkeypatch, marks):
    position, lengths, normalize = start("dawn").position, [0], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, s: lengths.append(len(s)) or normalize(form, s)
    )
    text = "a" + "\u0301" * marks + "\u0316" * marks
    for raw in ({"traits": text}, {"traits": [text]}, {"dice": text}, {"who": text}, {text: 1}):
        with pytest.raises(Malformed):
            position.bind("test", {"who": "Wren", **raw})
    for read in (words.whole, words.truth, words.name, read_d6):
        with pytest.raises(Malformed):
            read(text, "It")
    assert max(lengths) <= limits.NAME_CHARS
