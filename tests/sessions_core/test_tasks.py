import asyncio
from contextvars import ContextVar

from sessions_core.tasks import Background, detach
from tests.sessions_core.host import settle

asker = ContextVar("asker", default="nobody")


async def test_detached_work_inherits_nothing_from_its_caller():
    async def who():
        return asker.get()

    asker.set("ann")
    assert await detach(who()) == "nobody"


async def test_failed_background_work_is_logged_and_the_rest_goes_on_until_cancelled(caplog):
    async def fail():
        raise OSError("no disk")

    background = Background()
    background.start(fail())
    other = background.start(asyncio.Event().wait())
    await settle()
    assert "no disk" in caplog.text
    assert len(background) == 1
    await background.cancel()
    assert (other.cancelled(), len(background)) == (True, 0)
