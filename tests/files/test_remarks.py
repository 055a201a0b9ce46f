"""Spreadsheets as people keep them: read rightly, or with what was assumed pointed out."""

import json
from pathlib import Path

import pytest

import affray
from affray.errors import BadFile
from affray.games import find_game
from affray.scenarios.bestiary import read_bestiary
from affray.scenarios.party import read_party
from affray.scenarios.reading import blank_scenario, loads_party
from tests.files.test_spreadsheets import WORKBOOKS, cells, characters, xlsx
from tests.support import run

GAP = "Name,Soma,Sophia\nIsolde,,40\nBram,30,60\n"
SAID = "p.csv: cell B2 is blank, so Isolde is taken to have Soma 50."
DUEL = 'game = "dragons"\nconflict = "mental"\nfoes = [{ name = "Eel", spheres = { Sophia = 5 } }]\n'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(game, contents):
    party = loads_party(game, contents, "p.csv")
    return characters(party), party.remarks


@pytest.mark.parametrize(("suffix", "soma"), [("xlsx", 70), ("xls", 70), ("ods", 50)])
def test_a_workbook_with_merges_two_headers_noise_and_an_average(suffix, soma):
    sheets, remarks = read("dragons", (WORKBOOKS / f"flight.{suffix}").read_bytes())
    assert {name: (each.spheres, each.lifepaths) for name, each in sheets.items()} == {
        "Isolde": ({"Soma": 70, "Sophia": 40, "Pneuma": 55}, {"Skydancer": 30, "Seer": 10}),
        "Bram": ({"Soma": soma, "Sophia": 60, "Pneuma": 45}, {"Skydancer": 20, "Seer": 15}),
    }
    assert "line 6: 'Party average' is the average of other rows, so it is left out" in remarks[0]
    assert remarks[1:2] == ["p.csv: cell C5 is blank, so Bram is taken to have Soma 50."] * (suffix == "ods")


def test_a_merge_that_is_only_layout_adds_no_row_and_no_column():
    rows = cells([["Name", "Thews", ""], ["Ash", "3", ""], ["", "", ""], ["Bo", "2", ""]])
    merges = "".join(f'<mergeCell ref="{span}"/>' for span in ("B1:C1", "A2:A3", "B2:C3"))
    sheets, remarks = read(
        "donjons", xlsx(Party=f"{rows}</sheetData><mergeCells>{merges}</mergeCells><sheetData>")
    )
    assert ({name: each.attributes for name, each in sheets.items()}, remarks) == (
        {"Ash": {"Thews": 3}, "Bo": {"Thews": 2}},
        [],
    )


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("dragons", GAP, "cell B2 is blank, so Isolde is taken to have Soma 50."),
        (
            "dragons",
            "Name,Sophis,Soma\nA,,1\nB,,2\n",
            "cells B2 and B3 are blank, so A and B are taken to have Sophia 50.",
        ),
        ("dawn", "Name,Attributes,Pool\nA,Grit d6\nB,,d8\n", "B is taken to have no Attributes."),
        ("dawn", "\n,Name,Pool,CP\n,A,d8,1\n,B,d8\n", "cell D4 is blank, so B is taken to have CP 3."),
        ("donjons", "Name,Thews,Saavy\nA,3,2\nB,,2\n", "cell B3 is blank, so B is taken to have no Thews."),
    ],
)
def test_a_blank_rating_is_pointed_out(game, text, said):
    blank, why = read(game, text)[1]
    assert blank.endswith(said) and "merged cell, an error, or a formula with no saved value" in why


def test_a_refusal_names_the_blanks_behind_it():
    with pytest.raises(BadFile, match=r"line 3 \(blank at B3 and C3, as a merged cell"):
        read("dragons", "Name,Soma,Sophia\nA,1,2\nB,,\n")


def test_an_empty_list_is_no_blank_rating():
    assert read("dawn", "Name,Pool,Assets,Notes\nA,d8,Rope d6,Tall\nB,d8,,\n")[1] == []


def test_a_blank_is_told_as_the_rulings_in_force_fill_it(caplog):
    Path("p.csv").write_text(GAP)
    Path("duel.toml").write_text(DUEL)
    duel = affray.load("duel.toml", {"edition": "power"}, party="p.csv")
    soma = characters(duel)["Isolde"].spheres["Soma"]
    assert soma == duel.position.state.rulings.average != 50
    assert caplog.messages == duel.remarks and duel.remarks[0] == SAID.replace("50", str(soma))
    table = blank_scenario("dragons", {"edition": "power"}).position
    assert loads_party("dragons", GAP, "p.csv").remarks_at(table) == duel.remarks


@pytest.mark.parametrize(
    "command", ["solve duel.toml --party p.csv", "solve whole.toml", "play whole.toml --auto --seed 1"]
)
def test_a_command_keeps_remarks_out_of_its_json(command):
    Path("p.csv").write_text(GAP)
    Path("duel.toml").write_text(DUEL)
    Path("whole.toml").write_text(f'{DUEL}party = "p.csv"')
    done = run(*command.split(), "--json")
    assert json.loads(done.stdout) and done.stderr.count(SAID) == 1


def test_check_shows_remarks():
    Path("p.csv").write_text(GAP)
    assert SAID in run("check", "p.csv", "--game", "dragons").stdout
    assert json.loads(run("check", "p.csv", "--game", "dragons", "--json").stdout)["remarks"][0] == SAID


@pytest.mark.parametrize(
    "header",
    [
        ",Attributes,,Abilities,,\nName,Agility,Grit,Fencing,Lore,CP",
        "Name,Attributes,,Abilities,,CP\n,Agility,Grit,Fencing,Lore,",
        "Friday's party,,,ABILITIES:,,Other\nName,Agility,Grit,Fencing,Lore,CP",
        ",Attributes,,Abilities\n,Body,Mind,Arms,Books\nName,Agility,Grit,Fencing,Lore,CP",
        "Character,Attributes,Attributes,Abilities,Abilities,CP\nName,Agility,Grit,Fencing,Lore,CP",
    ],
)
def test_an_upper_heading_says_which_table(header):
    sheets, remarks = read("dawn", f"{header}\nAsh,d8,d6,d10,d4,2\n{header}\nBo,d6,d6,d6,d6,1\n")
    ash = sheets["Ash"]
    assert (ash.attributes, ash.abilities, ash.cp) == (
        {"Agility": 8, "Grit": 6},
        {"Fencing": 10, "Lore": 4},
        2,
    )
    assert (list(sheets), remarks) == (["Ash", "Bo"], [])


def test_an_upper_heading_reaches_over_usual_ratings_only_if_it_begins_at_one():
    ash = read("dawn", ",Abilities\nName,Lore,Agility\nAsh,d8,d6\n")[0]["Ash"]
    assert (ash.abilities, ash.attributes) == ({"Lore": 8}, {"Agility": 6})
    ash = read("medievalien", ",Attributes,,Fatigue\nName,Vigor,Wits,Vigor,Wits\nAsh,3,2,0,1\n")[0]["Ash"]
    assert (ash.attributes, ash.fatigue) == ({"Vigor": 3, "Wits": 2}, {"Vigor": 0, "Wits": 1})


def test_two_header_rows_that_name_no_table_are_named():
    (remark,) = read("dawn", ",Stats,Skills\nName,Agility,Fencing,Lore\nAsh,d8,d6,d6\n")[1]
    assert "lines 1 and 2 both look like headers, but 'Skills'" in remark and "Fencing and Lore" in remark


@pytest.mark.parametrize(
    ("last", "left_out", "remarks"),
    [
        ("Party total,100,101", True, 1),
        ("TOTAL:,,", True, 1),
        ("Итого,100,101", True, 1),
        ("The lot,100,101", True, 1),
        (",100,101", True, 1),
        ("Avg.,50,51", True, 1),
        ("Typical,50,50.5", True, 1),
        ("Sum,100,101\nAverage,50,50.50", True, 2),
        ("Cy,50,50", False, 1),
        ("Mean Joe,50,50", False, 1),
        ("Cy,100,60", False, 0),
    ],
)
def test_a_row_of_totals_is_left_out_and_a_character_is_not(last, left_out, remarks):
    sheets, said = read("dragons", f"Name,Soma,Sophia\nIsolde,70,40\nBram,30,61\n{last}\n")
    assert (len(sheets), len(said)) == (2 if left_out else 3, remarks)
    assert all(("left out" in each) == left_out for each in said)


@pytest.mark.parametrize(
    ("rows", "remarks"), [("A,1,2\nB,2,1\nC,3,3", 1), ("A,3,3\nB,3,3\nC,3,3", 0), ("A,5,5\nB,10,10", 0)]
)
def test_ratings_that_add_up_by_chance_are_a_characters(rows, remarks):
    sheets, said = read("donjons", f"Name,Thews,Saavy\n{rows}\n")
    assert (len(sheets), len(said)) == (rows.count("\n") + 1, remarks)


def test_a_sum_among_dice_or_foes_and_a_name_like_a_foreign_sum_are_characters():
    assert len(read("dawn", "Name,Agility,Strength\nA,4,6\nB,6,6\nC,10,12\n")[0]) == 3
    assert len(read("dragons", "Name,Soma,Sophia\nA,50,50\nB,50,50\nSuma,50,50\n")[0]) == 3
    foes = read_party(find_game("dragons"), "Name,Soma,Sophia\nA,20,20\nB,30,30\nC,50,50\n", "f.csv", "foes")
    assert len(foes.sheets) == 3 and "is read as a character" in foes.assumed.said[0]


def test_several_rows_of_totals_are_all_left_out():
    for rest in ("Everyone,100,101\nAvg,50,50.5", "Subtotal A,100,101\nTotal,100,101"):
        assert list(read("dragons", f"Name,Soma,Sophia\nA,70,40\nB,30,61\n{rest}\n")[0]) == ["A", "B"]


def test_a_rating_of_zero_may_be_a_formula_that_was_never_worked_out():
    (remark,) = read("dragons", "Name,Soma\nA,55\nB,0\n")[1]
    assert "line 3: Soma is 0" in remark


def test_a_character_with_dice_may_be_called_mean():
    assert list(read("dawn", "Name,Pool\nMean,2d8\nBo,d8\n")[0]) == ["Mean", "Bo"]


def test_a_subtotal_between_two_groups_is_left_out():
    sheets, said = read("donjons", "Name,Thews\nA,1\nB,2\nSubtotal,3\nC,4\nD,5\nSubtotal,9\nGrand total,12\n")
    assert (list(sheets), len(said)) == (["A", "B", "C", "D"], 3)


@pytest.mark.parametrize("cell", ["55.00000000000001", "54.99999999999999", '"55,00000000000001"'])
def test_the_noise_of_arithmetic_is_no_fraction(cell):
    assert read("dragons", f"Name,Soma\nA,{cell}\n")[0]["A"].spheres["Soma"] == 55
    with pytest.raises(BadFile, match="whole number"):
        read("dragons", "Name,Soma\nA,55.3333333333333\n")


@pytest.mark.parametrize(
    "date", ["2026-01-02", "2-Jan", "01. Feb", "1/2/2026", "01.02.26", "Jan-02", "1月2日"]
)
def test_a_range_that_became_a_date_says_how_to_type_it(date):
    with pytest.raises(BadFile, match=r"line 2, Bow: .* into a date.*as '1-2"):
        read("medievalien", f"Name,Vigor,weapons: Bow\nA,3,{date}\n")
    assert read("dawn", f"Name,Pool,Notes\nA,d8,{date}\n")[0]["A"].notes == date


def test_a_point_that_may_mark_thousands_is_pointed_out():
    (remark,) = read("dragons", "Name;Soma;Sophia\nA;9.000;3.0\n")[1]
    assert "line 2: 9.000 is read as 9." in remark


def test_a_range_typed_as_advised_is_read():
    assert read("medievalien", "Name,Vigor,weapons: Bow\nA,3,'1-2\n")[0]["A"].weapons == {"Bow": (1, 2)}


def test_a_table_may_have_a_column_beside_those_of_its_entries():
    sheets, remarks = read("donjons", "name,Dexterity,attributes\nA,3,Thews 2\nB,,Dexterity 4\n")
    assert [each.attributes for each in sheets.values()] == [{"Dexterity": 3, "Thews": 2}, {"Dexterity": 4}]
    assert remarks == []
    knight = read("medievalien", "Name,Vigor,Weapons,weapons: Bow\nA,3,Knife; Spear 0-1,1-2\n")[0]["A"]
    assert knight.weapons == {"Bow": (1, 2), "Knife": (0,), "Spear": (0, 1)}
    with pytest.raises(BadFile, match="line 2: 'Dexterity' has a column"):
        read("donjons", "name,Dexterity,attributes\nA,3,dexterity 2\n")


@pytest.mark.parametrize(
    ("name", "encoding", "shown"), [("Łucja", "cp1250", "£ucja"), ("Иван", "cp1251", "Èâàí")]
)
def test_an_assumed_encoding_is_named(name, encoding, shown):
    text = f"Name,Thews\r\n{name},2\r\n"
    Path("p.toml").write_bytes(
        f'game = "dragons"\nparty = [{{ name = "{name}", spheres = "Soma 3" }}]'.encode(encoding)
    )
    for (remark,) in (read("donjons", text.encode(encoding))[1], affray.load("p.toml").remarks):
        assert all(part in remark for part in ("Windows-1252", f"'{shown}'", "CSV UTF-8"))
    assert read("donjons", text.encode("utf-16"))[1] == read("donjons", text.encode())[1] == []


def test_a_scenario_takes_its_party_and_its_foes_from_one_workbook():
    book = xlsx(
        Party=[["Name", "Vigor"], ["Ash", "3"]], Foes=[["Monster", "Lethality"], ["Gloam", "4"], ["Wolf"]]
    )
    text = 'game = "medievalien"\nparty = "all.xlsx"\nfoes = "all.xlsx"'
    scenario = affray.loads(text, beside={"all.xlsx": book})
    assert {name: each.party for name, each in characters(scenario).items()} == {
        "Ash": True,
        "Gloam": False,
        "Wolf": False,
    }
    assert characters(scenario)["Gloam"].lethality == 4
    assert scenario.remarks[0].endswith(
        "sheet 'Foes': cell B3 is blank, so Wolf is taken to have no Lethality."
    )


def test_a_bestiary_may_hold_more_than_a_table_and_reports_each_bad_row():
    table, rats = blank_scenario("dawn").position, "".join(f"Rat {n},mob,3d6\n" for n in range(150))
    foes = read_bestiary(table, f"Creature,Kind,Dice\n{rats}", "b.csv")["foes"]
    assert (len(foes), foes[0]) == (150, {"name": "Rat 0", "kind": "mob", "dice": "3d6"})
    with pytest.raises(BadFile, match=r"line 2, dice: .*\n.*line 3, kind"):
        read_bestiary(table, "Name,Kind,Dice\nRat,mob,\nBat,swarm,3d6\n", "b.csv")
