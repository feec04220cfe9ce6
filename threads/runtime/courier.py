"""Sends the deliveries that are due: all webhooks side by side, each one delivery at a time."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from uuid import UUID

from sessions_core.tasks import Background
from threads.actions.deliveries import Result, claim_delivery, record_attempt, webhooks_with_work
from threads.models import Delivery
from threads.runtime.lanes import PASSING_FAULTS, Lanes

logger = logging.getLogger(__name__)

WEBHOOKS_AT_ONCE = 200


class Courier:
    def __init__(self, lanes: Lanes) -> None:
        self.sending = Background()
        self._lanes = lanes
        self._busy: set[UUID] = set()
        self._woken = asyncio.Event()
        self._lookups = ThreadPoolExecutor(WEBHOOKS_AT_ONCE, "agentsite-lookup")

    def wake(self) -> None:
        self._woken.set()

    async def dispatch_when_woken(self) -> None:
        await self._woken.wait()
        self._woken.clear()
        await self.dispatch()

    async def dispatch(self) -> None:
        for webhook_id in await self._lanes.read(webhooks_with_work, set(self._busy), WEBHOOKS_AT_ONCE):
            if webhook_id not in self._busy and len(self._busy) < WEBHOOKS_AT_ONCE:
                self._busy.add(webhook_id)
                self.sending.start(self._serve(webhook_id))

    async def aclose(self, seconds: float) -> None:
        """An attempt that is cut off is made again when its claim runs out."""
        await self.sending.cancel(seconds)
        self._lookups.shutdown(wait=False, cancel_futures=True)

    async def _serve(self, webhook_id: UUID) -> None:
        try:
            if delivery := await self._lanes.write(claim_delivery, webhook_id):
                await self._lanes.write(record_attempt, delivery, await self._attempt(delivery))
        except PASSING_FAULTS as fault:
            logger.warning("A webhook's delivery waits for the database: %s", fault)
        else:
            self.wake()
        finally:
            self._busy.discard(webhook_id)

    async def _attempt(self, delivery: Delivery) -> Result:
        # The HTTP client is slow to import: a site without webhooks never does, and the loop never waits.
        posting = await asyncio.to_thread(import_module, "threads.runtime.posting")
        try:
            result: Result = await posting.post(delivery, posting.Resolver(self._lookups))
        except Exception:
            logger.exception("Delivery %s could not be sent", delivery.id)
            return Result(error="The server failed. Its log has the cause.")
        return result
