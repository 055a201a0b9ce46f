"""Past a limit comes a refusal, under a cap on memory and on processor time."""

import json
import resource

import pytest

from affray import limits
from tests.support import run

SHEET = '[[party]]\nname = "P{}"\nattributes = {{ Thews = 3 }}\n'


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (800_000_000, 800_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))


def under_caps(*args, **options):
    return run(*args, preexec_fn=capped, env={"OPENBLAS_NUM_THREADS": "1"}, **options)


@pytest.mark.parametrize(
    "args",
    [
        ("odds", "dawn", f"{limits.POOL_DICE + 1}d12"),
        ("odds", "dawn", "9" * 6000 + "d8"),
        ("roll", "donjons", limits.D6 + 1),
        ("odds", "donjons", limits.D6, "--advantage", limits.D6),
        ("odds", "medievalien", "9" * 6000),
        ("odds", "dragons", "3", "--technique", "1e999", "--vs", "1"),
        ("simulate", "donjons", "--runs", 10**15),
        ("check", "/dev/zero"),
    ],
    ids=lambda args: " ".join(str(arg)[:12] for arg in args),
)
def test_too_much_on_the_command_line(args):
    assert 0 < len(under_caps(*args, status=2).stderr) < 400


HEAD = 'game = "donjons"\n'
FILES = {
    "large": (HEAD + "# " + "x" * limits.FILE_BYTES, "limit of 2 MB"),
    "deep lists": (HEAD + "tasks = " + "[" * 200_000 + "]" * 200_000, "nested"),
    "deep tables": (HEAD + "a = " + "{a=" * 100_000 + "1" + "}" * 100_000, "nested"),
    "deep keys": (HEAD + "a." * 500_000 + "a = 1", "nested"),
    "deep keys in a table": (HEAD + "b = {" + "a." * 500_000 + "a = 1}", "nested"),
    "a long word": (HEAD + "x" * 1_900_000, "line 2"),
    "many quotes": (HEAD + '\\"' * 900_000, "line 2"),
    "a huge number": (HEAD + "title = " + "9" * 100_000, "too long"),
    "a huge number in hex": (HEAD + "title = 0x" + "f" * 1_000_000, "huge number"),
    "a crowd": (HEAD + "".join(map(SHEET.format, range(limits.CHARACTERS + 1))), "limit is 100"),
    "a multitude": (HEAD + "".join(map(SHEET.format, range(30_000))), "limit is"),
    "many keys": (HEAD + "".join(f"key{n} = 1\n" for n in range(100_000)), "Unknown key"),
    "many rulings": (HEAD + "[rulings]\n" + "".join(f"key{n} = 1\n" for n in range(100_000)), "ruling"),
}


@pytest.mark.parametrize("name", FILES)
def test_too_much_in_a_scenario(tmp_path, name):
    text, message = FILES[name]
    (tmp_path / "s.toml").write_text(text)
    told = under_caps("check", tmp_path / "s.toml", status=2).stderr
    assert message in told and len(told) < 20_000


@pytest.mark.parametrize(
    "text", ["[" * 1_000_000, '{"version": ' + "9" * 1_000_000 + "}"], ids=["deep", "huge"]
)
def test_too_much_in_an_export(tmp_path, text):
    (tmp_path / "e.json").write_text(text)
    assert "Nothing was imported" in under_caps("import", tmp_path / "e.json", status=2).stderr


def test_the_largest_pools_are_answered():
    sides = f"{limits.POOL_DICE // 5}d12 " + " ".join(
        f"{limits.POOL_DICE // 5}d{size}" for size in (10, 8, 6, 4)
    )
    for args in (
        ("dawn", sides, "--vs", sides),
        ("medievalien", limits.D6),
        ("donjons", limits.D6, "--rerolls", 20),
    ):
        assert json.loads(under_caps("odds", *args, "--json").stdout)["outcomes"]


def test_a_megabyte_scenario_with_a_full_cast_plays(tmp_path):
    tasks = "".join(
        f'{{ who = "P{n}", attribute = "Thews", level = 0 }},\n' for n in range(limits.CHARACTERS)
    )
    party = "".join(map(SHEET.format, range(limits.CHARACTERS)))
    (tmp_path / "s.toml").write_text(
        f'{HEAD}conflict = "tasks"\ntasks = [{tasks}]\n{party}' + "# Lore.\n" * 140_000
    )
    assert json.loads(under_caps("play", tmp_path / "s.toml", "--auto", "--json").stdout)["outcome"] == "win"


def test_the_longest_list_of_the_largest_tasks_is_solved(tmp_path):
    task = '{{ who = "P", attribute = "Thews", level = 10, trade = "Smith", disadvantage = {} }},\n'
    tasks = "".join(map(task.format, range(limits.ITEMS)))
    party = f'party = [{{ name = "P", attributes = {{ Thews = {limits.D6} }}, trades = {{ Smith = 20 }} }}]'
    (tmp_path / "s.toml").write_text(f'{HEAD}conflict = "tasks"\ntasks = [{tasks}]\n{party}')
    solved = json.loads(under_caps("solve", tmp_path / "s.toml", "--json").stdout)
    assert solved["method"] == "exact" and 0.99 < solved["outcomes"]["win"] < 1
