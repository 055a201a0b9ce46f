"""The README and the manual say what the product does."""

import doctest
import re
import shlex

import pytest

from affray import limits
from affray.games import TITLES
from scripts.rulings_tables import redrawn
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROMPT = re.compile(r"(?:roll|choose)?> ?(.*)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands():
    for page in PAGES:
        for block in blocks(page, "console"):
            for command, shown in re.findall(r"^\$ affray (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                yield pytest.param(page, command, shown, id=f"{page.stem}: {command[:50]}")


@pytest.mark.parametrize(("page", "command", "shown"), list(commands()))
def test_a_command_prints_what_the_page_shows(tmp_path, page, command, shown):
    """Lines after a prompt are typed in. The others must appear in order, and `...` stands for any text."""
    for name in set(re.findall(r"^```python file=(.+)", page.read_text("utf-8"), re.MULTILINE)):
        (tmp_path / name).write_text("\n\n".join(blocks(page, f"python file={name}")), "utf-8")
    typed, expected = [], []
    for line in shown.splitlines():
        if prompted := PROMPT.fullmatch(line):
            typed.append(prompted[1] or line.partition(">")[0])
        else:
            expected += filter(None, (" ".join(part.split()) for part in line.split("...")))
    printed = " ".join(
        run(*shlex.split(command, comments=True), typed="\n".join(typed), cwd=tmp_path).stdout.split()
    )
    for part in expected:
        assert part in printed
        printed = printed.partition(part)[2]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.stem
)
def test_the_python_examples_give_what_the_page_shows(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, len(examples.examples))


@pytest.mark.parametrize("game", TITLES)
def test_a_games_page_has_its_rulings_as_they_are(game):
    page = (ROOT / "docs" / f"{game}.md").read_text("utf-8")
    assert "<!-- rulings -->" in page and page == redrawn(game)


LIMITS = {
    "Exchanges that `auto all`": "EXCHANGES",
    "Dice in a Dawn pool": "POOL_DICE",
    "Dice in a pool of d6": "D6",
    "Sides of a plug-in's die": "SIDES",
    "A Sphere, an Arete or Energy": "ENERGY",
    "Any other number": "NUMBER",
    "Characters at a table": "CHARACTERS",
    "Items in a list": "ITEMS",
    "Characters in a name": "NAME_CHARS",
    "Characters in a note": "TEXT_CHARS",
    "Encounters on a shelf": "SHELF",
    "Exchanges open": "OPEN_EXCHANGES",
    "Entries in a campaign": "LOG_ENTRIES",
    "Later entries": "UNDO_DEPTH",
    "A scenario": "FILE_BYTES",
    "A workbook once unpacked": "WORKBOOK_BYTES WORKBOOK_CELLS",
    "Depth of nesting": "NESTING",
    "An export": "EXPORT_BYTES",
    "Runs of a simulation": "RUNS",
    "Cells in a sweep": "SWEEP_CELLS",
    "Keys in a sweep": "SWEEP_KEYS",
    "Values of one key": "KEY_VALUES",
    "Panels in a chart": "CHART_PANELS",
    "Lines in a panel": "CHART_LINES",
    "`--effort`": "BALANCE_EFFORT",
    "`--workers`": "WORKERS",
    "The default analyst": "SEARCH_WORK SEARCH_POSITIONS",
    "Seconds for a solver": "QUICK_SECONDS ADVICE_SECONDS",
    "Seconds for any other": "QUESTION_SECONDS",
}


def test_every_limit_is_stated_in_its_own_row():
    rows = re.findall(r"^\| (.+) \| (.+) \|$", (ROOT / "docs" / "limits.md").read_text("utf-8"), re.MULTILINE)
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert sorted(" ".join(LIMITS.values()).split()) == sorted(values)
    for start, names in LIMITS.items():
        shown = (
            f"{values[n] // 10**6} MB" if n.endswith("BYTES") else f"{values[n]:,}" for n in names.split()
        )
        assert [most for what, most in rows if what.startswith(start)] == ["; ".join(shown)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or re.search(
            rf"(?im)^#+ `?{anchor.replace('-', '.{1,3}')}", target.read_text("utf-8").replace("'", "")
        ), anchor
