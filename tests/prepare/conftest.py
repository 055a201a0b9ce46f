import pytest

import affray
from tests.prepare.tables import party_text


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def table(campaigns):
    """Start a campaign with a game's own party and no conflict."""
    return lambda game, more="": campaigns.start(
        affray.loads(f"{party_text(game)}\n{more}"), name="Tuesdays", seed=1
    )
