"""Says so when a page fails because the disk is full."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from threads import disk
from threads.refusals import DiskFull


class FullDiskMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not disk.note(error):
            return None
        return HttpResponse(DiskFull().detail, "text/plain; charset=utf-8", DiskFull.status)
