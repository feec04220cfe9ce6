"""A person's history on its way in, and all of it on its way out."""

from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from asgiref.sync import sync_to_async
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests
from threads.api.endpoints import Endpoint, ThreadEndpoint
from threads.api.paging import cursor_page, read_cursor
from threads.api.uploads import UploadEndpoint
from threads.log.shapes import Shape, time_shape
from threads.models.ids import parse_id
from threads.refusals import NotFound
from threads.transfer import models
from threads.transfer.everything import zip_of
from threads.transfer.exports import download
from threads.transfer.jobs import start_import
from threads.transfer.progress import imports_of
from threads.transfer.report import Report
from threads.transfer.unpacking import import_limit


class Import(serializers.Serializer[Any]):
    id = serializers.CharField()
    status = serializers.ChoiceField(models.Import.Status.values)
    error = serializers.CharField(allow_null=True)
    total = serializers.IntegerField(allow_null=True)
    done = serializers.IntegerField()
    added = serializers.IntegerField()
    extended = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    empty = serializers.IntegerField()
    skipped = serializers.IntegerField()
    messages = serializers.IntegerField()
    summary = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())
    created_at = serializers.DateTimeField()


class ImportPage(serializers.Serializer[Any]):
    next = serializers.CharField(allow_null=True)
    results = Import(many=True)


class ImportList(UploadEndpoint):
    takes = {"GET": requests.ListQuery, "POST": requests.Upload}
    gives = {"GET": ImportPage, "POST": Import}
    body_limit = staticmethod(import_limit)

    def get(self, request: Request) -> Response:
        """Your imports, latest first."""
        query, imports = self.validated(), imports_of(self.user)
        if "cursor" in query:
            imports = imports.filter(id__lt=read_cursor(query["cursor"], UUID))
        rows = list(imports[: query["limit"] + 1])
        return cursor_page(request, rows, query["limit"], _shape, lambda job: str(job.id))

    def post(self, request: Request) -> Response:
        """Start importing an export."""
        return Response(_shape(start_import(self.user, self.validated()["file"])), 202)


class ImportDetail(Endpoint):
    gives = {"GET": Import}

    def get(self, request: Request, import_id: str) -> Response:
        """An import's progress, and in the end its report."""
        missing = _("There is no such import.")
        if (job := imports_of(self.user).filter(id=parse_id(import_id, missing)).first()) is None:
            raise NotFound(missing)
        return Response(_shape(job))


class Streamed(StreamingHttpResponse):
    """Under ASGI, Django would run the iterator to its end before sending any of it."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        blocks = iter(self)
        while block := await sync_to_async(lambda: next(blocks, b""))():
            yield block


class Everything(Endpoint):
    sends = {"GET": ["application/zip"]}

    def get(self, request: Request) -> StreamingHttpResponse:
        """Every thread that you own, with its files."""
        disposition = content_disposition_header(True, f"agentsite-{timezone.now().date()}.zip")
        return Streamed(zip_of(self.user), "application/zip", headers={"Content-Disposition": disposition})


def _shape(job: models.Import) -> Shape:
    return {
        "id": str(job.id),
        "status": job.status,
        "error": job.error or None,
        **job.report,
        "summary": Report(**job.report).summary(),
        "created_at": time_shape(job.created_at),
    }


class Export(ThreadEndpoint):
    sends = {"GET": ["text/markdown", "application/json"]}

    def get(self, request: Request, thread_id: str, extension: str) -> HttpResponse:
        return download(self.member.thread_id, extension)
