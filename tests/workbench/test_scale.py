"""Workers on this machine, Ctrl-C and resuming."""

import os
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import affray
from affray.analysis import workers
from affray.analysis.grid import Grid
from affray.games import TITLES
from tests.support import run

LEVELS = {"tasks.0.level": "0..4", "tasks.1.level": "0..3"}


def whereabouts(task):
    time.sleep(0.005)
    return os.getpid(), os.environ.get("OPENBLAS_NUM_THREADS")


@pytest.fixture
def solved(monkeypatch):
    """The numbers of the cells that this process solves."""
    numbers, solve = [], Grid.solve
    monkeypatch.setattr(Grid, "solve", lambda grid, number: numbers.append(number) or solve(grid, number))
    return numbers


def stop_after(cells):
    def progress(done):
        if done >= cells:
            raise KeyboardInterrupt

    return progress


def test_a_sweep_is_the_same_on_any_number_of_workers(ford):
    assert list(affray.sweep(ford, LEVELS, workers=3).rows()) == list(
        affray.sweep(ford, LEVELS, workers=1).rows()
    )


def test_large_matrices_give_the_same_last_digits_here_as_on_a_worker():
    duel, vary = affray.load("dragons"), {"foes.0.lifepaths.Warmaster": [10], "foes.0.spheres.Soma": "55..59"}
    assert list(affray.sweep(duel, vary, workers=1)) == list(affray.sweep(duel, vary, workers=2))


@pytest.mark.parametrize("game", TITLES)
def test_a_seed_gives_the_same_simulation_on_any_number_of_workers(game):
    scenario = affray.load(game)
    alone, shared = (affray.simulate(scenario, runs=110_000, seed=7, workers=count) for count in (1, 2))
    assert alone == shared


def test_the_task_of_a_worker_that_dies_is_done_again():
    tasks, killed = [], set()
    with workers.hire(whereabouts, 400, 2, None) as hired:
        for task, (process, threads) in hired.results(range(400)):
            tasks.append(task)
            if process not in killed | {os.getpid()}:
                assert threads == "1"
                with suppress(ProcessLookupError):  # its pool may have gone with another
                    os.kill(process, signal.SIGTERM)
                killed.add(process)
    assert sorted(tasks) == list(range(400))
    assert len(killed) >= 2


def test_long_work_calls_in_workers_and_ends_them_afterwards(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    with workers.hire(whereabouts, 10_000, None, None) as hired:
        helper = next(process for _, (process, _) in hired.results(range(10_000)) if process != os.getpid())
    assert not psutil.pid_exists(helper)


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import affray\nprint(len(affray.sweep(affray.load('donjons'), {'min_dice': range(2)}, workers=2)))"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_resuming_solves_only_what_is_missing_or_torn(ford, solved):
    with pytest.raises(KeyboardInterrupt):
        affray.sweep(ford, LEVELS, workers=1, resume="kept", progress=stop_after(8))
    (journal,) = Path("kept").iterdir()
    journal.write_bytes(journal.read_bytes()[:-9])
    solved.clear()
    resumed = affray.sweep(ford, LEVELS, workers=1, resume="kept")
    assert solved == list(range(7, 20))
    solved.clear()
    affray.sweep(ford, LEVELS | {"tasks.0.level": "5..0"}, workers=1, resume="kept")
    assert solved == list(range(4))
    assert list(resumed) == list(affray.sweep(ford, LEVELS, workers=1))


def test_another_scenario_or_release_never_resumes_from_old_cells(ford, solved, monkeypatch):
    affray.sweep(ford, LEVELS, workers=1, resume="kept")
    affray.sweep(ford.vary({"tasks.2.level": 3}), LEVELS, workers=1, resume="kept")
    monkeypatch.setattr("affray.analysis.journal.__version__", "99")
    affray.sweep(ford, LEVELS, workers=1, resume="kept")
    assert len(solved) == 60


def test_ctrl_c_stops_every_worker_and_the_same_command_goes_on(ford, data_folder):
    vary = {f"tasks.{task}.level": "0..7" for task in range(3)}
    command = [
        "sweep",
        "donjons",
        *(f"--vary={key}={vary[key]}" for key in vary),
        "--workers=2",
        "--out=grid.csv",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "affray", *command], stderr=subprocess.PIPE, text=True
    ) as sweep:
        while sweep.poll() is None and not any(file.stat().st_size for file in data_folder.rglob("*.jsonl")):
            time.sleep(0.005)
        helpers = [
            each for each in psutil.Process(sweep.pid).children() if "popen_loky" in str(each.cmdline())
        ]
        sweep.send_signal(signal.SIGINT)
        told = sweep.communicate(timeout=60)[1]
    assert (sweep.returncode, told.strip()[:8], len(helpers)) == (130, "Stopped.", 2)
    assert not any(helper.is_running() for helper in helpers)
    assert not Path("grid.csv").exists()

    assert "Resuming with" in run(*command).stderr
    affray.sweep(ford, vary, workers=1).save("whole.csv")
    assert Path("grid.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert not list(data_folder.rglob("*.jsonl"))


def test_a_cell_costs_only_a_few_bytes_of_memory(ford, monkeypatch):
    figures = Grid.of(ford, LEVELS).solve(0)
    monkeypatch.setattr(Grid, "solve", lambda grid, number: dict(figures))

    def peak(rows):
        tracemalloc.start()
        affray.sweep(ford, {"tasks.0.level": range(rows), "tasks.1.level": range(50)}, workers=1).save(
            "a.json"
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(90) - peak(30) < 3000 * 64
