import json
import shutil

import pytest

import affray
from tests.release.saved import holds


@pytest.fixture(params=["database", "export"])
def reopen(request, data_folder):
    """Open a saved campaign, from its export or from the database beside it, and check that it is whole."""

    def opened(export):
        if request.param == "database":
            data_folder.mkdir()
            shutil.copyfile(export.with_name("campaigns.sqlite3"), data_folder / "campaigns.sqlite3")
        campaigns = affray.Campaigns(data_folder)
        request.addfinalizer(campaigns.close)
        text = export.read_text("utf-8")
        saved = json.loads(text)
        if request.param == "export":
            campaigns.import_(text)
        campaign = campaigns.open(saved["name"], seed=1)
        again = json.loads(campaign.export())
        assert all(holds(again[key], saved[key]) for key in saved if key != "version")
        return campaign

    return opened
