"""Sends the deliveries that are due: all webhooks side by side, each one delivery at a time."""

import logging
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from sessions_core.late_imports import import_in_thread
from sessions_core.tasks import Background
from threads.runtime.chores import Chore
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.webhooks.deliveries import Result, claim_delivery, record_attempt, webhooks_with_work
from threads.webhooks.models import Delivery

logger = logging.getLogger(__name__)

WEBHOOKS_AT_ONCE = 200


class WebhookSender(Chore):
    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.sending = Background()
        self._busy: set[UUID] = set()
        self._lookups = ThreadPoolExecutor(WEBHOOKS_AT_ONCE, "agentsite-lookup")

    async def step(self) -> None:
        for webhook_id in await self.lanes.read(webhooks_with_work, set(self._busy), WEBHOOKS_AT_ONCE):
            if webhook_id not in self._busy and len(self._busy) < WEBHOOKS_AT_ONCE:
                self._busy.add(webhook_id)
                self.sending.start(self._serve(webhook_id))

    async def aclose(self) -> None:
        """An attempt that is cut off is made again when its claim runs out."""
        await self.sending.cancel(1)
        self._lookups.shutdown(wait=False, cancel_futures=True)

    async def _serve(self, webhook_id: UUID) -> None:
        try:
            if delivery := await self.lanes.write(claim_delivery, webhook_id):
                await self.lanes.write(record_attempt, delivery, await self._attempt(delivery))
        except PASSING_FAULTS as fault:
            logger.warning("A webhook's delivery waits for the database: %s", fault)
        else:
            self.wake()
        finally:
            self._busy.discard(webhook_id)

    async def _attempt(self, delivery: Delivery) -> Result:
        # The HTTP client is slow to import: a site without webhooks never does, and the loop never waits.
        posting = await import_in_thread("threads.webhooks.posting")
        from sessions_core.outbound.guard import Resolver

        try:
            result: Result = await posting.post(delivery, Resolver(self._lookups))
        except Exception:
            logger.exception("Delivery %s could not be sent", delivery.id)
            return Result(error="The server failed. Its log has the cause.")
        return result
