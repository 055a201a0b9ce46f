"""A party out to a file, and back in."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.campaign.commands import Bring
from affray.errors import BadFile, Illegal
from affray.scenarios.reading import examples, loads_party
from affray.scenarios.scenario import check
from affray.scenarios.sheets import differences, write_sheets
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
    assert differences(position, healed) == ["René, complications Winded: d8 \u2192 none."]
    position = affray.load("dawn").position
    with pytest.raises(BadFile, match="Wren"):
        differences(position, loads_party("dawn", "Name,Abilities\nWren,Cookery d8", "party.csv"))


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
