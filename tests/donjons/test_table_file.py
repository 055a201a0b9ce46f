import pytest

from affray import donjons
from affray.errors import BadFile
from affray.games.donjons.table_file import table_of, tidy_table

PLAIN = "Successes,1,2\n0,F,BB\n1,S,PS\n"
SAME = {
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "a hint for Excel": "sep=;\n" + PLAIN.replace(",", ";"),
    "a title and empty rows": "Our table, second draft\n\n,,\n" + PLAIN.replace("\n", "\n,,\n"),
    "a title with a number": "Revision,2\n\n" + PLAIN,
    "an empty first column": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "no label": PLAIN.replace("Successes", ""),
    "names, case and spaces": 'successes , CL 1 , Level 2\n0, failure ,"Bolloxed"\n1+,s,Partial Success\n',
    "any order": "Successes,2,1\n1,PS,S\n0,BB,F\n",
    "decimals": "Successes,1.0,2.0\n0.0,F,BB\n1.0,S,PS\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert table_of(tidy_table(text, "t.csv")).rows == (("failure", "bolloxed"), ("success", "partial"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_table_reads_in_any_encoding(tmp_path, encoding):
    text = "Succès;1\r\n0;Échec\r\n1;Réussite\r\nResults;Échec;Réussite\r\nPass;Réussite\r\n"
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert str(donjons.odds(1, rulings={"table": str(tmp_path / "t.csv")}).outcomes["Réussite"]) == "1/3"


def test_every_problem_is_reported_with_its_line():
    with pytest.raises(BadFile) as refused:
        tidy_table("Successes,1,2\n0,Sucess,F\n1,S\n0,F,F\nsee the book,S,S\n", "t.csv")
    assert [problem.split(":")[0] for problem in refused.value.problems] == [
        f"t.csv, line {n}" for n in (2, 3, 4, 5)
    ]
    assert "Did you mean 'success'?" in refused.value.problems[0]


def test_a_missing_row_is_refused():
    with pytest.raises(BadFile, match="no row for 1 Successes"):
        tidy_table("Successes,1\n0,F\n2,S\n", "t.csv")
