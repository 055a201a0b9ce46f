import pytest

import affray


@pytest.fixture(scope="session")
def ford():
    """Three tasks for two soldiers: each cell is exact, and takes a few milliseconds."""
    return affray.load("donjons")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
