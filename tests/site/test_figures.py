"""Under Pyodide NumPy's default integer has 32 bits, and an overflow is silent. So its figures are held to ours."""

import json
from pathlib import Path

import pytest

from affray.scenarios.reading import examples
from tests.site import figures
from tests.site.conftest import PLUGINS


def leaves(value, path=()):
    if isinstance(value, (dict, list)):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for key, part in parts for at, leaf in leaves(part, (*path, key)).items()}
    return {path: value}


def agree(title, here, there):
    """The same dice give the same runs, unless rounding tips a close call or the clock cuts a sample short."""
    if title.startswith("advice"):
        return abs(here["win"] - there["win"]) <= max(here["error"], there["error"]) < 0.25
    if title.endswith("best") and here["policy"] == "good":
        return there["outcomes"] == pytest.approx(here["outcomes"], abs=here["error"])
    return leaves(there) == {
        at: pytest.approx(leaf, rel=1e-9, abs=1e-9) if isinstance(leaf, float) else leaf
        for at, leaf in leaves(here).items()
    }


def test_every_figure_under_pyodide_is_the_native_one(in_pyodide, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(PLUGINS))
    there = json.loads(in_pyodide(f"{Path(figures.__file__).read_text('utf-8')}\nprint(answers())"))
    here = json.loads(figures.answers())
    assert there.keys() == here.keys()
    assert {
        f"{name}, plain, best" for name in [*examples(), *(p.stem for p in PLUGINS.glob("*.py"))]
    } <= here.keys()
    differing = {
        title: (here[title], there[title]) for title in here if not agree(title, here[title], there[title])
    }
    assert not differing, "\n".join(f"{title}: {both}" for title, both in differing.items())
