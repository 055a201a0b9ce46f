"""A party out to a file, and back in."""

import csv
import io
import pickle
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.campaign.commands import Bring
from affray.errors import BadFile, Illegal
from affray.scenarios.preview import sheet_changes
from affray.scenarios.reading import examples, loads_party
from affray.scenarios.scenario import check
from affray.scenarios.sheets import write_sheets
from affray.scenarios.updates import compare, loads_update
from tests.prepare.tables import PARTIES, party_text
from tests.support import run

AWKWARD = [
    "=1+1",
    "+SUM(A1)",
    "-2",
    "@x",
    "'=1",
    "007",
    "1/2",
    "[0]",
    '{a = "b"}',
    "a; b, c",
    'Say "hi"',
    "Zoë: 3",
]


def party(position):
    return {name: sheet for name, sheet in position.state.characters.items() if sheet.party}


def differences(position, party):
    return [change.text for change in compare(position, party).changes]


def read_back(position, kind):
    written = write_sheets(position, kind)
    game = position.game.name
    return affray.loads(written.decode()) if kind == "toml" else loads_party(game, written, f"party.{kind}")


def dawn_party(texts):
    sheet = {
        "name": texts[0],
        "pool": "d8",
        "distinctions": texts[1:3],
        "assets": dict.fromkeys(texts[3:], "d6"),
    }
    return check({"game": "dawn", "party": [sheet]}, "awkward").position


@pytest.mark.parametrize("kind", ["toml", "csv"])
@pytest.mark.parametrize(
    "text", [*examples().values(), *map(party_text, PARTIES)], ids=[*examples(), *PARTIES]
)
def test_what_is_written_reads_back_the_same(text, kind):
    keys = {
        key: value for key, value in affray.loads(text).data.items() if key in ("game", "rulings", "party")
    }
    position = check(keys, "the party").position
    again = read_back(position, kind)
    assert party(again.position) == party(position)
    assert differences(position, again) == []


@settings(max_examples=20)
@given(st.lists(st.sampled_from(AWKWARD), min_size=3, max_size=5, unique=True))
def test_any_words_stay_text_in_a_csv_and_come_back_as_they_were(texts):
    position = dawn_party(texts)
    cells = [cell for row in csv.reader(io.StringIO(write_sheets(position, "csv").decode())) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@")) or cell in ("007", "1/2")]
    assert party(read_back(position, "csv").position) == party(position)


def test_a_workbook_holds_no_formula_and_reads_back_the_same():
    sheets = [{"name": name, "pool": "2d8", "distinctions": [name]} for name in AWKWARD]
    position = check(
        {"game": "dawn", "party": [*sheets, *affray.load("dawn").data["party"]]}, "awkward"
    ).position
    with zipfile.ZipFile(io.BytesIO(write_sheets(position, "xlsx"))) as workbook:
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")
        assert b">=1+1<" in workbook.read("xl/sharedStrings.xml")
    assert party(read_back(position, "xlsx").position) == party(position)


def test_toml_carries_the_partys_clues_seals_and_rulings(table):
    position = table("medievalien").position
    assert read_back(position, "toml").position == position


def test_a_corrected_party_updates_its_namesakes_and_keeps_what_the_file_does_not_speak_of(table):
    campaign = table("medievalien")
    before = campaign.saved
    text = "Name,Fervor,Vigor,Wits\nRENÉ,2,4,2\nMags,3,2,2\nUlf,2,2,2"
    corrected = loads_party("medievalien", text, "party.csv")
    changes = ["Joining the party: Ulf.", "René, attributes Vigor: 3 \u2192 4."]
    assert differences(campaign.position, corrected) == changes

    campaign.submit(Bring(corrected, updating=True))
    knights = campaign.position.state.knights
    assert list(knights) == ["René", "Mags", "Tam", "Ulf"]
    assert (knights["René"].attributes["Vigor"], knights["René"].fatigue["Vigor"]) == (4, 1)
    campaign.undo()
    assert campaign.saved == before


def test_an_emptied_cell_clears_its_key_and_a_correction_that_cannot_stand_is_refused(table):
    position = table("dawn").position
    healed = loads_party("dawn", "Name,Pool,Complications\nRené,d10 d8 d6,", "party.csv")
    assert differences(position, healed) == ["Removed from René, complications Winded: d8 \u2192 none."]
    position = affray.load("dawn").position
    with pytest.raises(BadFile, match="Wren"):
        differences(position, loads_party("dawn", "Name,Abilities\nWren,Cookery d8", "party.csv"))


@pytest.mark.parametrize(
    ("game", "text", "change"),
    [
        ("donjons", "Name,dexterity\nRené,5\nMags,4", "René, attributes Dexterity: 3 \u2192 5."),
        ("donjons", "Name,trades: Cook\nMags,2", "Mags, trades Cook: none \u2192 2."),
        ("dawn", "Name,CP\nRené,2", "René, CP: 1 \u2192 2."),
        ("dragons", "Name,Sophis\nRené,9", "René, spheres Sophia: 5 \u2192 9."),
        ("medievalien", "Name,fatigue: Wits\nRené,1", "René, fatigue Wits: none \u2192 1."),
    ],
)
def test_a_missing_column_changes_nothing(table, game, text, change):
    campaign = table(game)
    before, update = campaign.position, loads_update(campaign.position, text, "party.csv")
    assert differences(before, update) == [change]
    campaign.submit(Bring(pickle.loads(pickle.dumps(update)), updating=True))
    assert sheet_changes(before, campaign.position) == [(change, False)]


def test_a_removal_comes_first_and_a_blank_is_told_as_it_lands(table):
    position = table("donjons").position
    update = compare(position, loads_update(position, "Name,Thews\nRené,5\nMags,", "p.csv"))
    assert update.changes[0] == ("Removed from Mags, attributes Thews: 2 \u2192 none.", True)
    assert update.remarks[0] == "p.csv: cell B3 is blank, so Mags is taken to have no Thews."
    position = table("dragons").position
    update = compare(position, loads_update(position, "Name,Soma\nRené,\nMags,4", "p.csv"))
    assert update.changes == [("René, spheres Soma: 6 \u2192 5.", False)]
    assert update.remarks[0].endswith("René is taken to have Soma 5.")


@pytest.mark.parametrize(
    ("names", "renames"),
    [
        ("Rene Mags", {"René": "Rene"}),
        ("Maggs", {"Mags": "Maggs"}),
        ("Old_Mags", {"Mags": "Old_Mags"}),
        ("Mags Maggs", {}),
        ("Ulf", {}),
    ],
)
def test_a_name_that_is_nearly_someones_is_offered_as_a_rename(table, names, renames):
    position, rows = table("donjons").position, "".join(f"{name},3\n" for name in names.split())
    assert compare(position, loads_update(position, f"Name,Thews\n{rows}", "p.csv")).renames == renames


def test_the_command_makes_no_twin_unasked(table):
    campaign = table("donjons")
    Path("party.csv").write_text("Name,Thews\nMaggs,5", "utf-8")
    update = ("sheets", "tuesdays", "--update", "party.csv")
    assert "Joining the party: Maggs" in run(*update, "--no-rename").stdout
    assert "--rename" in run(*update, "--yes", status=2).stderr and not campaign.refresh()
    run(*update, "--yes", "--rename")
    campaign.refresh()
    assert list(party(campaign.position)) == ["René", "Maggs"]
    assert party(campaign.position)["Maggs"].attributes == {"Dexterity": 4, "Saavy": 4, "Thews": 5}


def test_the_command_writes_and_corrects_and_never_overwrites(table, campaigns):
    campaign = table("donjons")
    run("sheets", "tuesdays", "--out", "party.csv")
    assert "already exists" in run("sheets", "tuesdays", "--out", "party.csv", status=2).stderr
    Path("party.csv").write_text(Path("party.csv").read_text("utf-8").replace("René,3", "René,5"), "utf-8")
    assert "Dexterity: 3 \u2192 5" in run("sheets", "tuesdays", "--update", "party.csv").stdout
    assert not campaign.refresh()
    run("sheets", "tuesdays", "--update", "party.csv", "--yes")
    campaign.refresh()
    assert party(campaign.position)["René"].attributes["Dexterity"] == 5
    with pytest.raises(Illegal, match="no party"):
        write_sheets(campaigns.start("dawn").position, "csv")
