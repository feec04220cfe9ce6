import pytest

from tests.threads.api.team import Team


@pytest.fixture
def team(db):
    return Team.create()
