"""Answers "What did I miss?". The summary goes to the one who asked, and is stored nowhere."""

import json
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.utils.translation import gettext as _

from sessions_core.agent.context import transcript
from sessions_core.agent.summaries import fold
from sessions_core.model import Model, ModelError
from threads.actions.catching_up import admit_summary, messages_since
from threads.models import Member
from threads.refusals import Conflict, ModelFailed
from threads.runtime.core import Runtime
from threads.runtime.metering import MeteredModel
from threads.runtime.storage import entries
from threads.users import name_of

INSTRUCTIONS = (
    "You tell a member of a conversation, whose username is {name}, what they missed. You get only the part "
    "that they have not read. Begin with anything that is asked of them. Then say who said what, what was "
    "decided and what is still open. Be brief, and use the conversation's language."
)


@dataclass(frozen=True, slots=True)
class CatchUp:
    model: Model
    reader: str
    conversation: str
    since: UUID
    through: UUID

    @classmethod
    def prepare(cls, runtime: Runtime, member: Member, since: str | None) -> Self:
        """Does all the database's work, so that `summarize` only waits for the model."""
        messages = messages_since(member, since)
        if not (conversation := transcript(entries(member.thread, messages))):
            raise Conflict(_("There is nothing to summarize yet."))
        model = runtime.models.for_summaries(admit_summary(member))
        metered = MeteredModel(model, runtime.lanes, str(member.thread_id), member.user_id, "summary")
        return cls(metered, name_of(member.user), conversation, messages[0].id, messages[-1].id)

    async def summarize(self) -> str:
        instructions = INSTRUCTIONS.format(name=json.dumps(self.reader, ensure_ascii=False))
        try:
            return await fold(self.model, "", self.conversation, instructions)
        except ModelError as error:
            raise ModelFailed(error.detail) from None
