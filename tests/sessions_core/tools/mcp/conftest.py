import pytest

from sessions_core.workspace import Workspaces


@pytest.fixture
async def workspace():
    async with Workspaces().open("project") as workspace:
        yield workspace
