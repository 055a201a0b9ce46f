"""Print what the server gives at /openapi.json, without starting it."""

import json
import os
import tempfile

from affray import Campaigns
from affray.web.app import application
from affray.web.hosting import Hosting
from affray.web.network import Network

with tempfile.TemporaryDirectory() as folder:
    os.environ["AFFRAY_DATA"] = folder
    with Campaigns() as campaigns:
        print(json.dumps(application(Hosting(campaigns, Network("127.0.0.1", 1, ""))).openapi()))
