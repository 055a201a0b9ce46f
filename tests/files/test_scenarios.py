import json
import re
import tomllib

import jsonschema
import pytest

import affray
from affray.errors import BadFile
from affray.games import TITLES
from affray.scenarios.reading import examples, loads_party, template
from affray.scenarios.schema import json_schema
from tests.support import run

MARCH = """game = "donjons"
conflict = "tasks"
tasks = [
  { who = "Zoë", attribute = "Saavy", level = 1 },
  { who = "Zoë", attribute = "Thews", level = 2 },
]

[[party]]
name = "Zoë"
attributes = { Saavy = 3, Thews = 4 }
"""


def problems(text, **options):
    with pytest.raises(BadFile) as refused:
        affray.loads(text, "s.toml", **options)
    return refused.value.problems


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_reads_the_same(tmp_path, encoding, line_end):
    (tmp_path / "s.toml").write_bytes(MARCH.replace("\n", line_end).encode(encoding))
    assert affray.load(tmp_path / "s.toml").position == affray.loads(MARCH).position


SAME = {
    "capital keys": lambda text: re.sub(
        r"\b(game|conflict|tasks|who|level|party|name)\b", lambda m: m[0].upper(), text
    ),
    "trait names in any case": lambda text: text.replace('"Saavy"', '"SAAVY"').replace("Thews =", "thews ="),
    "stray spaces": lambda text: text.replace('"Zoë"', '"  Zoë "').replace('"donjons"', '" donjons"'),
    "no-break spaces": lambda text: text.replace(" = ", "\xa0=\xa0"),
    "numbers in quotes": lambda text: re.sub(r"= (\d)", r'= "\1"', text),
    "numbers with a point": lambda text: re.sub(r"= (\d)", r"= \1.0", text),
    "the full title": lambda text: text.replace('"donjons"', '"Donjons and Dragoons"'),
    "a decomposed accent": lambda text: text.replace("ë", "e\u0308", 1),
    "ratings as text": lambda text: text.replace("{ Saavy = 3, Thews = 4 }", '"Saavy 3, Thews: 4"'),
    "one table for the party": lambda text: text.replace("[[party]]", "[party]"),
}


@pytest.mark.parametrize("retyped", SAME.values(), ids=SAME)
def test_a_scenario_reads_the_same_however_it_was_typed(retyped):
    assert affray.loads(retyped(MARCH)).position == affray.loads(MARCH).position


@pytest.mark.parametrize(("game", "title"), TITLES.items())
def test_every_games_full_title_works(game, title):
    assert affray.loads(f'game = "{title.upper()}"').game == affray.load(title).game == game


def test_other_scripts_work_even_as_bare_keys():
    sheet = affray.loads(MARCH.replace("Zoë", "龍の子").replace("Thews", "Сила")).position.state.characters[
        "龍の子"
    ]
    assert sheet.attributes["Сила"] == 4


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "attributes",
            "atributes",
            "line 10, party.0.atributes: Unknown key 'atributes'. Did you mean 'attributes'?",
        ),
        (
            "level = 2",
            'level = "two"',
            "line 5, tasks.1.level: This must be a whole number from 0 to 100, not 'two'.",
        ),
        ('"donjons"', "\u201cdonjons\u201d", "line 1: Invalid value. It has curly quotes"),
        ('"donjons"', "donjons", 'line 1: Invalid value. Words and dice need quotes: "donjons".'),
        ('"donjons"', '"donjon"', "line 1, game: Unknown game 'donjon'. Did you mean 'donjons'?"),
        ('name = "Zoë"', 'name = "Zoë"\nName = "Zed"', "party.0.Name: The key name is given twice."),
        ("Thews = 4", "Thews = 4, THEWS = 2", "line 10, party.0.attributes: This gives 'THEWS' twice."),
        (
            'attribute = "Thews"',
            'attribute = "Thaws"',
            "line 5, tasks.1: Unknown Attribute of Zoë 'Thaws'. Did you",
        ),
        ("conflict", "rulings = { advantge = 'die' }\nconflict", "line 2, rulings.advantge: Unknown ruling"),
        (
            "[[party]]",
            '[[party]]\nname = "zoë"\nattributes = "A 1"\n[[party]]',
            "line 12, party.1.name: Two characters",
        ),
    ],
)
def test_a_mistake_is_told_with_its_file_its_line_and_the_fix(old, new, told):
    (problem,) = problems(MARCH.replace(old, new, 1))
    assert problem.startswith("s.toml, line ") and told in problem


def test_check_reports_every_problem_at_once(tmp_path):
    spoilt = (
        MARCH.replace("conflict", "conflcit")
        .replace("level = 1", "level = -1")
        .replace("Thews = 4", "Thews = []")
    )
    (tmp_path / "s.toml").write_text("rulings = { min_dice = 7 }\n" + spoilt, encoding="utf-8")
    told = run("check", tmp_path / "s.toml", status=2).stderr.splitlines()
    assert sorted(int(re.search(r"line (\d+)", line)[1]) for line in told) == [1, 3, 5, 11]


def test_check_takes_every_kind_of_file(tmp_path, campaigns):
    (tmp_path / "party.csv").write_text("name,Thews\nPell,3\n")
    (tmp_path / "table.csv").write_text("Successes,1\n0,F\n1,S\n")
    (tmp_path / "saved.json").write_text(campaigns.start("donjons").export())
    assert "with Pell" in run("check", tmp_path / "party.csv", "--game", "donjons").stdout
    assert "a table for Donjons" in run("check", tmp_path / "table.csv").stdout
    assert "a campaign of Donjons" in run("check", tmp_path / "saved.json").stdout


PARTY = 'Our company;;\n\nName;Saavy;THEWS;trades\nZoë;3;4;\n;;;\n Pell ;2;;"Smith 2; Cook 1"\n'


def test_a_column_headed_with_a_hash_is_passed_over(tmp_path):
    (tmp_path / "p.csv").write_text("#,name,Thews,# Player\n1,Pell,3,Ana\n")
    sheets = affray.loads('game = "donjons"\nparty = "p.csv"', folder=tmp_path).position.state.characters
    assert sheets["Pell"].attributes == {"Thews": 3}


def test_a_party_comes_from_a_spreadsheet_beside_the_scenario(tmp_path):
    (tmp_path / "party.csv").write_bytes(PARTY.encode("cp1252"))
    (tmp_path / "s.toml").write_text(
        MARCH.partition("[[party]]")[0] + 'party = "party.csv"', encoding="utf-8"
    )
    sheets = affray.load(tmp_path / "s.toml").position.state.characters
    assert sheets["Zoë"] == affray.loads(MARCH).position.state.characters["Zoë"]
    assert (sheets["Pell"].attributes, sheets["Pell"].trades) == ({"Saavy": 2}, {"Smith": 2, "Cook": 1})


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name,Thews\nPell,3\nPell,4\n", "p.csv, line 3, party.1.name: Two characters"),
        ("name,Thews,Player\nPell,3,Ana\n", "p.csv, line 1: The column 'Player' is no key of a sheet"),
        (
            "name,Thews\nPell,strong\nZoë,2\n",
            "p.csv, line 2, party.0.attributes.Thews: This must be a whole number",
        ),
        ("name,Thews,trads\nPell,3,4\n", "line 1: Unknown column 'trads'. Did you mean 'trades'?"),
        ("name,Thews,thews\nPell,3,4\n", "line 1: The column 'thews' repeats"),
        ("name,Thews\nPell,3,4\n", "line 2: '4' has no heading"),
        ("who,Thews\nPell,3\n", "no row has a 'name' column"),
    ],
)
def test_nothing_in_a_party_is_silently_ignored(text, told):
    with pytest.raises(BadFile, match=re.escape(told)):
        loads_party("donjons", text, "p.csv")


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (
            "dawn",
            "Name,CP,Agility,Strength,Abilities,Distinctions\nAsh,2,d8,10,Stealth d8; Lore d10,Brave; Rash\n",
        ),
        ("dragons", "Name,Soma,Sophis,Pneuma,Lifepaths\nAsh,55,45,50,Warmaster 45\n"),
        ("donjons", "Name,Thews\nAsh,3\n"),
        ("medievalien", "Name,Fervor,Vigor,Wits\nAsh,3,2,2\n"),
    ],
)
def test_two_imports_of_one_sheet_give_two_characters(campaigns, game, text):
    campaign = campaigns.start(game)
    for _ in range(2):
        campaign.bring(loads_party(game, text, "p.csv"))
    assert list(campaign.position.state.characters) == ["Ash", "Ash 2"]


def test_a_second_scenario_keeps_the_sheets_of_those_already_here(start):
    campaign = start(MARCH)
    campaign.do("overrule Zoë Thews 9")
    campaign.do("end")
    campaign.bring(affray.loads(MARCH))
    assert [(name, c.attributes["Thews"]) for name, c in campaign.position.state.characters.items()] == [
        ("Zoë", 9)
    ]


def test_text_with_no_folder_can_name_no_file(tmp_path):
    (tmp_path / "t.csv").write_text("Successes,1,2\n0,F,F\n")
    assert "Upload it" in problems(f"rulings.table = '{tmp_path / 't.csv'}'\n{MARCH}")[0]
    assert "Upload it" in problems(f"game = 'donjons'\nparty = '{tmp_path / 't.csv'}'")[0]


@pytest.mark.parametrize("text", [*examples().values(), *map(template, TITLES)], ids=[*examples(), *TITLES])
def test_the_schema_accepts_the_examples_and_templates_and_refuses_a_misspelt_key(text):
    schema, data = json_schema(list(TITLES)), tomllib.loads(text)
    jsonschema.validate(data, schema)
    data["party"][0]["nmae"] = "x"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, schema)


def test_new_writes_a_scenario_that_checks_and_never_overwrites(tmp_path):
    run("new", "Age of Dragons", tmp_path / "mine.toml")
    assert json.loads(run("check", tmp_path / "mine.toml", "--json").stdout)["ok"]
    assert "already exists" in run("new", "dawn", tmp_path / "mine.toml", status=2).stderr
