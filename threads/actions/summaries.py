from uuid import UUID

from threads.log.change import changing
from threads.log.transactions import writing
from threads.models import Summary


def store_summary(thread_id: UUID | str, through: UUID | str, text: str, model: str) -> Summary | None:
    """Keep a summary if its last message is still on the active branch. Of two that race, the first stays."""
    with changing(thread_id) as change:
        if not change.thread.messages.branch().filter(id=through).exists():
            return None
        defaults = {"text": text, "model": model}
        return change.thread.summaries.get_or_create(through_id=UUID(str(through)), defaults=defaults)[0]


def delete_summary(summary: Summary) -> None:
    with writing():
        summary.delete()
