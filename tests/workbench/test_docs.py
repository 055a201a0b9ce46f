"""The workbench's pages say what the code does."""

import re

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("page", ["workbench", "study"])
def test_the_python_example_runs_and_any_table_that_it_prints_is_on_the_page(page, capsys):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(example, {})
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) >= 4
    assert all(line in text for line in printed if line.startswith("|"))
