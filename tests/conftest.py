import os

import pytest

from tests.support.model_server import ModelServer
from tests.support.server import Site
from tests.support.services import Postgres


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that `make test` runs in its PostgreSQL pass."""
    missing = os.environ.get("TEST_DATABASE") == "postgresql" and Postgres.missing()
    for item in items:
        fixtures = set(item.fixturenames)
        if item.path.parent.name == "cluster":
            item.add_marker("cluster")
        elif "model_server" not in fixtures and (
            fixtures & {"db", "transactional_db"} or item.get_closest_marker("django_db")
        ):
            item.add_marker("database")
        if missing:
            item.add_marker(pytest.mark.skip(reason=f"Not run on PostgreSQL: {missing}"))


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def site(model_server, tmp_path_factory):
    """One running site for every test that needs no special settings and doesn't stop it."""
    with Site(tmp_path_factory.mktemp("site"), model_server) as site:
        yield site


@pytest.fixture
def own_site(model_server, tmp_path):
    """A site for one test, not yet started."""
    site = Site(tmp_path, model_server)
    yield site
    site.kill()
    if site.process:
        print(site.log)  # pytest shows it if the test has failed.
