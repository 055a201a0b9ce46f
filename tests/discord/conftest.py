import pytest

from tests.discord.offline import loopback_only


@pytest.fixture(autouse=True)
def offline():
    with loopback_only():
        yield


@pytest.fixture
def club(data_folder):
    from tests.discord.club import Club

    with Club(data_folder) as running:
        yield running
