"""The page of this process's live sessions."""

import os
import socket
from uuid import UUID

from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from threads import runtime
from threads.models import Thread
from threads.refusals import Unavailable


def live_sessions(request: HttpRequest, site: AdminSite) -> TemplateResponse:
    try:
        sessions, problem = runtime.current().live_sessions(), None
    except Unavailable as refusal:
        sessions, problem = [], refusal.detail
    threads = Thread.objects.existing().in_bulk([session["thread"] for session in sessions])
    sessions.sort(key=lambda session: (-session["refs"], session["id"]))
    context = {
        **site.each_context(request),
        "title": _("Live sessions"),
        "opts": Thread._meta,
        "process": f"{socket.gethostname()}:{os.getpid()}",
        "problem": problem,
        "rows": [(session, threads.get(UUID(session["thread"]))) for session in sessions],
    }
    return TemplateResponse(request, "admin/threads/sessions.html", context, status=503 if problem else 200)
