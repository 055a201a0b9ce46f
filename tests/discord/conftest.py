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
    with Club(data_folder) as running:
        yield running
