"""Files: uploading one, fetching it, and taking it back."""

from contextlib import suppress
from typing import IO

from django.db.models.fields.files import FieldFile
from django.http import HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint, ThreadEndpoint
from threads.api.streaming import StreamedFile
from threads.api.uploads import UploadEndpoint
from threads.attachments import actions
from threads.attachments.actions import attachment_shape
from threads.attachments.first_rows import first_rows, is_table
from threads.attachments.models import Attachment
from threads.attachments.storing import upload_limit
from threads.models import Role
from threads.refusals import NotFound

INERT = {"X-Content-Type-Options": "nosniff", "Content-Security-Policy": "sandbox; default-src 'none'"}


class Upload(UploadEndpoint):
    takes = {"POST": requests.Upload}
    gives = {"POST": responses.Attachment}
    body_limit = staticmethod(upload_limit)

    def post(self, request: Request, **path: str) -> Response:
        return Response(attachment_shape(actions.upload(self.user, self.validated()["file"])), 201)


class ThreadUpload(Upload, ThreadEndpoint):
    needs = {"POST": Role.EDITOR}


class AttachmentDetail(Endpoint):
    def get(self, request: Request, attachment_id: str) -> HttpResponseBase:
        """Only what was read as a raster image is shown in a browser. All else is a download."""
        attachment = actions.readable(attachment_id, self.user)
        if "text" in request.query_params:
            return text_response(attachment)
        if "rows" in request.query_params:
            return rows_response(attachment)
        inline = attachment.kind == Attachment.Kind.IMAGE
        file = attachment.extract if inline and "preview" in request.query_params else attachment.file
        media_type = attachment.media_type if file is attachment.file else "image/jpeg"
        return StreamedFile(
            opened(file),
            as_attachment=not inline,
            filename=attachment.name,
            content_type=media_type if inline else "application/octet-stream",
            headers=INERT,
        )

    def delete(self, request: Request, attachment_id: str) -> Response:
        actions.discard(attachment_id, self.user)
        return Response(status=204)


def opened(file: FieldFile) -> IO[bytes]:
    if file:
        with suppress(FileNotFoundError):
            content: IO[bytes] = file.storage.open(str(file.name))
            return content
    raise NotFound(_("This file is missing from the server’s storage."))


def text_response(attachment: Attachment) -> HttpResponse:
    if attachment.kind != Attachment.Kind.TEXT or (text := attachment.extracted()) is None:
        raise NotFound(_("The model gets no text of this file."))
    return HttpResponse(text, "text/plain; charset=utf-8", headers=INERT)


def rows_response(attachment: Attachment) -> Response:
    if not is_table(attachment):
        raise NotFound(_("This file is not a table."))
    with opened(attachment.extract) as extract:
        return Response(first_rows(attachment, extract))
