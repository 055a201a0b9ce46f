import gc

import pytest
from hypothesis import HealthCheck, settings

import affray

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As the server does. Otherwise the collector goes through every module and test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the user's own campaigns."""
    monkeypatch.setenv("AFFRAY_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def campaigns(data_folder):
    with affray.Campaigns(data_folder) as opened:
        yield opened


@pytest.fixture
def start(campaigns):
    """Start a seeded campaign from a scenario's TOML, or from an example's name."""

    def start(text, **rulings):
        scenario = affray.loads(text) if "=" in text else affray.load(text)
        return campaigns.start(scenario.vary({f"rulings.{k}": v for k, v in rulings.items()}), seed=1)

    return start


@pytest.fixture
def server(data_folder):
    from tests.web.server import Server

    with Server(data_folder) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from tests.web.browser import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture
def room(browser, server):
    from tests.web.browser import Room

    people = Room(browser, server)
    yield people
    people.close()
