import pytest

from tests.sessions_core.host import Host
from tests.support.scripted_model import ScriptedModel


@pytest.fixture
async def host():
    """Any test that uses this also proves that no session outlives its leases."""
    host = Host()
    yield host
    await host.let_go()
    assert (host.refs(), host.running()) == ({}, [])


@pytest.fixture
def model():
    return ScriptedModel()
