import pytest

from tests.threads.api.team import Person


@pytest.fixture
def ann(db):
    return Person("ann")
