"""What the tests of every game share."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import affray
from affray.analysis.planner import Planner
from affray.analysis.simulation import Simulation
from affray.kit.essence import frozen
from affray.scenarios.reading import examples
from tests.forks import launch

TESTS = Path(__file__).parent
ROOT = TESTS.parent
_SECONDS = 120


def said(events):
    """Everything that some events say, as one string."""
    return " ".join(event.text for event in events)


@cache
def scenarios_of(game):
    """A game's examples, and the small scenarios in tests/GAME/scenarios."""
    named = [name for name in examples() if name.split("-")[0] == game]
    return tuple(map(affray.load, (*named, *sorted((TESTS / game / "scenarios").glob("*.toml")))))


class _Remembering(Planner):
    """It works out its choice once for each position, since the same ones come up in run after run."""

    def __init__(self, game):
        super().__init__(game)
        self._chosen = {}

    def _once(self, choose, *point):
        if (key := frozen(point[:2])) not in self._chosen:
            self._chosen[key] = choose(*point)
        return self._chosen[key]

    def move(self, state):
        return self._once(super().move, state)

    def picks(self, state, exchange, choice):
        return self._once(super().picks, state, exchange, choice)


def by_engine(position, policy, runs, seed):
    """Runs played step by step through the real rules."""
    return Simulation(position, policy, _Remembering(position.game)).by_engine(runs, seed)


def run(*args, typed="", status=0, env=None, cwd=None, **options):
    """Run the real command, with `typed` piped in. With its own `env`, or `options` for Popen, it starts afresh."""
    args, afresh = [*map(str, args)], env or options
    env = {**os.environ, "COLUMNS": "200", "PYTHONIOENCODING": "utf-8", **(env or {})}
    if afresh:
        command = [sys.executable, "-m", "affray", *args]
        options |= {"capture_output": True, "encoding": "utf-8", "timeout": _SECONDS}
        done = subprocess.run(command, input=typed, env=env, cwd=cwd, **options)
    else:
        done = _forked(args, typed, env, cwd)
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    assert "Traceback" not in done.stderr
    return done


def pipe():
    """Its two ends, as files of text."""
    reads, writes = os.pipe()
    return os.fdopen(reads, encoding="utf-8"), os.fdopen(writes, "w", encoding="utf-8")


def _forked(args, typed, env, cwd):
    (stdin, keyboard), (output, stdout), (errors, stderr) = pipe(), pipe(), pipe()
    with stdin, stdout, stderr:
        process = launch(args, stdin=stdin, stdout=stdout, stderr=stderr, env=env, cwd=cwd)

    def type_in():
        with suppress(BrokenPipeError), keyboard:
            keyboard.write(typed)

    with output, errors, ThreadPoolExecutor() as threads:
        typing, *printed = map(threads.submit, (type_in, output.read, errors.read))
        try:
            process.wait(_SECONDS)
        finally:
            process.kill()
        typing.result()
        return subprocess.CompletedProcess(args, process.returncode, *(each.result() for each in printed))
