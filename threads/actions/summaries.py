from uuid import UUID

from sessions_core.agent.window import BYTES_PER_TOKEN, KEPT
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Summary


def store_summary(
    thread_id: UUID | str, through: UUID | str, text: str, model: str, provisional: bool = False
) -> Summary | None:
    with changing(thread_id) as change:
        return _store(change, through, text, model, provisional)


def compact_thread(thread_id: UUID | str, through: UUID | str, text: str, model: str) -> None:
    with changing(thread_id) as change:
        compact(change, through, text, model)


def compact(change: Change, through: UUID | str, text: str, model: str) -> None:
    """From now on the model gets this summary in place of the messages that it covers. They stay stored."""
    thread, summary = change.thread, _store(change, through, text, model)
    if summary is None:
        return
    compaction = summary.as_compaction()
    if thread.compaction and thread.compaction["position"] >= compaction["position"]:
        return
    summary.compacts, thread.compaction = True, compaction
    summary.save(update_fields=["compacts"])
    if thread.context and (window := thread.context["window"]):
        # An estimate, until the next turn reports what it used.
        used = int(len(summary.text.encode()) / BYTES_PER_TOKEN + window * KEPT)
        thread.context = {"used": min(used, thread.context["used"]), "window": window}


def delete_summary(summary: Summary) -> None:
    with writing():
        summary.delete()


def _store(
    change: Change, through: UUID | str, text: str, model: str, provisional: bool = False
) -> Summary | None:
    """Keep a summary if its last message is still on the active branch. Of two that race, the first stays."""
    if (message := change.thread.messages.branch().filter(id=through).first()) is None:
        return None
    summaries = change.thread.summaries
    summaries.filter(provisional=True).delete()
    made = {"text": text, "model": model, "provisional": provisional}
    return summaries.get_or_create(through=message, defaults=made)[0]
