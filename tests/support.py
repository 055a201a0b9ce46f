"""What the tests of every game share."""

import os
import subprocess
import sys
from pathlib import Path

import affray
from affray.scenarios.reading import examples

TESTS = Path(__file__).parent
ROOT = TESTS.parent


def said(events):
    """Everything that some events say, as one string."""
    return " ".join(event.text for event in events)


def scenarios_of(game):
    """A game's examples, and the small scenarios in tests/GAME/scenarios."""
    named = [name for name in examples() if name.split("-")[0] == game]
    return [affray.load(path) for path in (*named, *sorted((TESTS / game / "scenarios").glob("*.toml")))]


def run(*args, typed="", status=0, env=None, **options):
    """Run the real command, with `typed` piped in."""
    done = subprocess.run(
        [sys.executable, "-m", "affray", *map(str, args)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "COLUMNS": "200", "PYTHONIOENCODING": "utf-8", **(env or {})},
        timeout=120,
        **options,
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    assert "Traceback" not in done.stderr
    return done
