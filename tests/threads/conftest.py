import pytest

from tests.support.live import live  # noqa: F401
from tests.support.stored import ann, owner, thread  # noqa: F401
from tests.threads.api.team import Team
from tests.threads.runtime.agent import mail  # noqa: F401


@pytest.fixture
def team(db):
    return Team.create()
