import pytest

from tests.support.model_server import ModelServer
from tests.support.server import Site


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
