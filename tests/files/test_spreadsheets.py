"""Parties and tables as people save them: CSV in any encoding, and workbooks."""

import base64
import io
import json
import re
import zipfile

import pytest

import affray
from affray import limits
from affray.errors import BadFile
from affray.formats.documents import decode
from affray.scenarios.reading import loads_party, read_any_party, read_document
from affray.table.uploads import Source
from tests.files.test_limits import under_caps
from tests.support import TESTS, run

WORKBOOKS = TESTS / "files" / "workbooks"
ASH = [["Name", "Thews"], ["Ash", "3"]]


def cells(rows):
    return "".join(
        "<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) + "</row>"
        for row in rows
    )


def xlsx(hidden="", **sheets):
    """The least that is a workbook, from each sheet's rows or its XML."""
    schemas = "http://schemas.openxmlformats.org"
    kind = f"{schemas}/officeDocument/2006/relationships"
    states = {name: "hidden" if name == hidden else "visible" for name in sheets}
    listed = "".join(f'<sheet name="{name}" r:id="{name}" state="{states[name]}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{kind}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    root = f'<Relationship Id="book" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            xml = rows if isinstance(rows, str) else cells(rows)
            book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{xml}</sheetData></worksheet>")
    return data.getvalue()


def characters(scenario):
    return scenario.position.state.characters


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_one_workbook_gives_a_party_and_a_judges_table(suffix):
    text = f'game = "donjons"\nparty = "company.{suffix}"\nrulings.table = "company.{suffix}"'
    scenario = affray.loads(text, folder=WORKBOOKS)
    assert {name: (each.attributes, each.trades) for name, each in characters(scenario).items()} == {
        "Zoë": ({"Saavy": 3, "Thews": 4}, {}),
        "龍": ({"Saavy": 2, "Thews": 1}, {"Smith": 2, "Cook": 1}),
    }
    table = read_document(["donjons"], "Successes,1,2\n0,F,F\n1,S,T\n", "t.csv")[2]
    assert scenario.position.state.rulings.table.strip() == table.strip()


def test_check_and_an_upload_show_what_each_column_was_read_as():
    file = WORKBOOKS / "company.xlsx"
    columns = {"Name": "name", "Saavy": "attributes: Saavy", "Thews": "attributes: Thews", "Trades": "trades"}
    checked = json.loads(run("check", file, "--game", "donjons", "--json").stdout)
    assert checked["columns"] == columns and "sheet 'Company'" in checked["found"]
    upload = Source(files=[{"name": file.name, "content": base64.b64encode(file.read_bytes())}])
    assert upload.command(affray.load("donjons").position)[1] == columns


@pytest.mark.parametrize(
    ("sheets", "told"),
    [
        ({"Monday": ASH, "Friday": ASH}, "the sheets 'Monday' and 'Friday' all fit"),
        ({"Loot": [["Gold"]], "Map": [["North"]]}, "none of the sheets 'Loot' and 'Map' fits"),
        ({"Extras": ASH, "Party": [*ASH, ["Bo", "2", "9"]]}, "sheet 'Party', line 3: '9' has no heading"),
    ],
)
def test_a_workbook_in_doubt_names_its_sheets(sheets, told):
    with pytest.raises(BadFile, match=told):
        loads_party("donjons", xlsx(**sheets), "p.xlsx")


def test_a_formulas_error_is_not_an_empty_cell():
    broken = cells([["Name", "Thews", "Saavy"], ["Ash", "3"]]).removesuffix("</row>")
    with pytest.raises(BadFile, match="#REF!"):
        loads_party("donjons", xlsx(Party=broken + '<c t="e"><v>#REF!</v></c></row>'), "p.xlsx")


def test_a_hidden_sheet_is_passed_over():
    book = xlsx(hidden="Old", Old=[["Name", "Thews"], ["Bo", "2"]], New=ASH)
    assert list(characters(loads_party("donjons", book, "p.xlsx"))) == ["Ash"]


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_a_damaged_workbook_is_refused(tmp_path, suffix):
    (tmp_path / "p.csv").write_bytes((WORKBOOKS / f"company.{suffix}").read_bytes()[:700])
    with pytest.raises(BadFile, match="damaged"):
        read_any_party("donjons", tmp_path / "p.csv")


@pytest.mark.parametrize("stray", ["", "XFD1048576", "Z50000", "CL1000000"])
def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, stray):
    far = f'<row><c r="{stray}"><v>1</v></c></row>' if stray else " " * limits.WORKBOOK_BYTES
    (tmp_path / "p.xlsx").write_bytes(xlsx(Party=cells(ASH) + far))
    assert "limit of 20 MB" in under_caps("check", tmp_path / "p.xlsx", "--game", "donjons", status=2).stderr


@pytest.mark.parametrize(
    ("game", "text", "told"),
    [
        ("dawn", "Name,Ash,Birch\nAgility,d8,d6\nStrength,d6,d10\n", "one character a row"),
        ("donjons", "Character,Ash,Birch\nThews,3,2\n", "one character a row"),
        ("dragons", "Name,Ash\nSoma,50\nPneuma,40\n", "one character a row"),
        (
            "dawn",
            "Name,Agility,PP\nAsh,d8,12\n",
            "'PP' has bare numbers among dice. If they are CP, head it 'CP'",
        ),
        ("dawn", "Name,Agility,Hero dice\nAsh,d8,4\n", "head it '# Hero dice'"),
        ("dawn", "Name,Agility,PP\nAsh,8,12\n", "'PP' looks like a count"),
        ("donjons", "Name,Thews,Age\nAsh,3,19\n", "'Age' looks like a count"),
        ("donjons", "Name,Thews\nAsh,3\nBo,2\nTotal,6\n", "line 4: 'Total' looks like a sum"),
        ("donjons", b"Name,Thews\nAs\x00h,32\n\n", "not text"),
        ("donjons", "Who's Who,Thews\nAsh,3\n", "no row has a 'name' column"),
    ],
)
def test_a_party_that_would_be_misread_is_refused(game, text, told):
    with pytest.raises(BadFile, match=re.escape(told)):
        loads_party(game, text, "p.csv")


def test_a_file_with_no_name_column_is_not_just_a_bad_table():
    with pytest.raises(BadFile) as refused:
        read_document(["donjons"], "Who's Who,Thews\nAsh,3\n", "p.csv")
    assert "no row has a 'name' column" in refused.value.problems[0]


@pytest.mark.parametrize(
    "heading", ["Party Member Name", "PC", "Character\u2019s name", "Name:", "Player Name"]
)
def test_other_headings_count_as_the_name(heading):
    party = loads_party("donjons", f"Characters\nThews,{heading}\n3,Ash\n", "p.csv")
    assert characters(party)["Ash"].attributes == {"Thews": 3}


def test_bare_numbers_are_dice_where_the_heading_leaves_no_doubt():
    party = loads_party("dawn", "Name,Agility,Strength,attributes: Grit,# PP\nAsh,d8,10,6,12\n", "p.csv")
    assert characters(party)["Ash"].attributes == {"Agility": 8, "Strength": 10, "Grit": 6}
    assert party.columns["# PP"] == "a note, passed over"


def test_a_cell_from_another_keyboard_keeps_only_its_names():
    text = "Name,Thews,Trades\n\uff21sh,\u0663,鍛冶\uff1a\uff12\uff1bCook\u3000\uff11\n"
    sheet = characters(loads_party("donjons", text, "p.csv"))["\uff21sh"]
    assert (sheet.attributes, sheet.trades) == ({"Thews": 3}, {"鍛冶": 2, "Cook": 1})


@pytest.mark.parametrize(("name", "encoding"), [("Сила", "utf-8"), ("€5", "utf-8"), ("€5", "cp1252")])
def test_a_short_file_is_not_taken_for_another_encoding(name, encoding):
    text = f"name,Thews\n{name},2\n"
    assert decode(text.encode(encoding), "p.csv") == text


@pytest.mark.parametrize(
    "written", ["Quiet type d8", "Quiet type (D8)", "d8: Quiet type", "Quiet type - d4/d8"]
)
def test_a_distinction_does_not_keep_its_die_in_its_name(start, written):
    party = loads_party("dawn", f"Name,Distinctions,Pool\nAsh,{written}; R2D2 fan,{written}\n", "p.csv")
    ash = characters(party)["Ash"]
    assert (ash.distinctions, ash.pool) == (("Quiet type", "R2D2 fan"), ("Quiet type",))
    campaign = start("dawn")
    campaign.do(f'join Bo distinctions="{written}"')
    assert campaign.position.state.characters["Bo"].distinctions == ("Quiet type",)


def test_a_distinction_with_another_die_is_refused():
    with pytest.raises(BadFile, match="gives a d8"):
        loads_party("dawn", "Name,Distinctions\nAsh,Quiet type d10\n", "p.csv")


def test_a_die_that_dawn_does_not_have_is_part_of_a_distinctions_name():
    party = loads_party("dawn", "Name,Distinctions\nAsh,Lucky d20\n", "p.csv")
    assert characters(party)["Ash"].distinctions == ("Lucky d20",)
