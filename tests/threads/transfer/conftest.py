import pytest

from tests.threads.api.team import Person, Team


@pytest.fixture
def team(db):
    return Team.create()


@pytest.fixture
def ann(db):
    return Person("ann")
