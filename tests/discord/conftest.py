import pytest

from affray.dice.sources import Dice
from tests.discord.offline import loopback_only


@pytest.fixture(autouse=True)
def offline():
    with loopback_only():
        yield


@pytest.fixture
def club(data_folder, monkeypatch):
    from tests.discord.club import Club

    monkeypatch.setattr("affray.campaign.campaign.Dice", lambda seed: Dice(1))
    monkeypatch.setattr("affray.table.rooms.keep_daily", lambda *_: None)
    # The stand-in sits out a short wait in real time, and leaves a long one for `advance_time`.
    monkeypatch.setattr("affray.discord.announcer._FIRST_RETRY_SECONDS", 100)
    with Club(data_folder) as running:
        yield running
