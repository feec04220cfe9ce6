import pytest
from django.db import connection

from tests.support.live import live  # noqa: F401
from tests.support.services import Postgres, Redis
from tests.support.stored import owner  # noqa: F401


def _serving(service):
    if reason := service.missing():
        pytest.skip(reason)
    with service() as running:
        yield running


@pytest.fixture(scope="module")
def postgres():
    yield from _serving(Postgres)


@pytest.fixture(scope="module")
def redis():
    yield from _serving(Redis)


@pytest.fixture
def on_postgresql():
    if connection.vendor != "postgresql":
        pytest.skip("needs TEST_DATABASE=postgresql")
