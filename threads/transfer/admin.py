"""Adds exports to a thread's page in the admin."""

from contextlib import suppress
from uuid import UUID

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from threads.admin.read_log import admit
from threads.admin.threads import ThreadAdmin
from threads.models import Reading, Thread
from threads.refusals import NotFound
from threads.transfer.exports import WRITERS, download

admin.site.unregister(Thread)


@admin.register(Thread)
class ExportingThreadAdmin(ThreadAdmin):
    change_form_template = "admin/threads/thread/with_exports.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.export_view)
        return [
            path("<uuid:thread_id>/export.<extension>", view, name="threads_thread_export"),
            *super().get_urls(),
        ]

    def export_view(self, request: HttpRequest, thread_id: UUID, extension: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        thread = get_object_or_404(Thread.objects.existing(), id=thread_id)
        if extension in WRITERS:
            if not admit(request, Reading.Kind.EXPORT, thread.id):
                raise PermissionDenied
            with suppress(NotFound):
                return download(thread.id, extension)
        raise Http404
