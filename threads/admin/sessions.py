"""The page of every process's live sessions and active turns."""

from contextlib import suppress
from uuid import UUID

from django.contrib.admin import AdminSite
from django.db.models.functions import Now
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from threads import runtime
from threads.models import Process, Thread, Turn
from threads.refusals import Unavailable
from threads.runtime.heartbeat import SILENCE
from threads.runtime.live_sessions import list_sessions

MOST_TURNS = 500


def live_sessions(request: HttpRequest, site: AdminSite, *, may_stop: bool) -> TemplateResponse:
    processes = _processes()
    sessions = [(process, session) for process in processes.values() for session in process.sessions]
    threads = Thread.objects.only("title", "created_at", "deleted_at").in_bulk(
        {row[1]["thread"] for row in sessions}
    )
    active = Turn.objects.active().select_related("thread", "user").order_by("created_at")
    turns = list(active[: MOST_TURNS + 1])
    context = {
        **site.each_context(request),
        "title": _("Live sessions"),
        "opts": Thread._meta,
        "may_stop": may_stop,
        "processes": processes.values(),
        "turns": [(turn, turn.owner and processes.get(turn.owner)) for turn in turns[:MOST_TURNS]],
        "has_more_turns": len(turns) > MOST_TURNS,
        "rows": [(process, session, threads.get(UUID(session["thread"]))) for process, session in sessions],
    }
    return TemplateResponse(request, "admin/threads/sessions.html", context)


def _processes() -> dict[UUID, Process]:
    """Each as of its last heartbeat, and this one as it is now."""
    processes = Process.objects.filter(beat_at__gte=Now() - SILENCE).order_by("host", "pid").in_bulk()
    with suppress(Unavailable):
        here = runtime.current()
        if own := processes.get(here.heartbeat.id):
            own.sessions, own.session_count = list_sessions(here.registry)
    return processes
