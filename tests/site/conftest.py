import os
import shutil
from pathlib import Path

import pytest

from tests.site.hosts import Host, built_once

PLUGINS = Path(__file__).parents[2] / "examples" / "games"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site's folder, with the example plug-ins."""
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Writing the site needs Node.js, with npm.")
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own
    return built_once(shared / "site", "--plugin", str(PLUGINS))


@pytest.fixture(scope="session")
def in_pyodide(site):
    """What some Python prints under Pyodide, with the site's own packages."""
    from affray.web.site.runtime import runtime
    from affray.web.site.writing import run_on

    return lambda source: run_on(site / "python", runtime(print), source)


@pytest.fixture
def host(site):
    with Host(site) as serving:
        yield serving


@pytest.fixture
def device(tmp_path):
    from tests.site.visitors import device_with

    with device_with(tmp_path / "profile") as own:
        yield own
