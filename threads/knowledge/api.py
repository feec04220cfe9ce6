"""A project's files and their search, and the files that sources name."""

from functools import partial
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from threads import runtime
from threads.api.endpoints import Endpoint
from threads.api.paging import cursor_page, read_cursor
from threads.api.streaming import StreamedFile
from threads.api.uploads import UploadEndpoint
from threads.attachments.api import INERT, opened, text_response
from threads.attachments.extraction.extract import PDF
from threads.attachments.extraction.isolation import start_drawing
from threads.attachments.models import Attachment
from threads.attachments.storing import upload_limit, wait_for_child
from threads.knowledge import actions, serializers
from threads.knowledge.access import File, numbered_passages, readable_file
from threads.knowledge.models import Document, Stage, Status
from threads.knowledge.passages import joined
from threads.knowledge.search.client import Found, Search, Searches
from threads.log.shapes import Shape, time_shape
from threads.log.transactions import reading
from threads.models import Role
from threads.projects.api import ProjectEndpoint
from threads.refusals import NotFound


class FileList(UploadEndpoint, ProjectEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"GET": serializers.FileQuery, "POST": serializers.NewFile}
    gives = {"GET": serializers.ProjectFilePage, "POST": serializers.ProjectFile}
    body_limit = staticmethod(upload_limit)

    def get(self, request: Request, project_id: str) -> Response:
        """Newest first."""
        query, everything = self.validated(), Document.objects.listed().filter(project=self.member.project_id)
        files = everything.with_status(query["status"]) if "status" in query else everything
        files = files.filter(name__icontains=query.get("name", "")).order_by("-id")
        if "cursor" in query:
            files = files.filter(id__lt=read_cursor(query["cursor"], UUID))
        limit = query["limit"]
        # One moment for both, since a client stops polling once the counts say that all is done.
        with reading():
            found = list(files[: limit + 1])
            counts = {status: everything.with_status(status).count() for status in Status.values}
        response = cursor_page(request, found, limit, _shape, lambda file: str(file.id))
        response.data["counts"] = counts
        return response

    def post(self, request: Request, project_id: str) -> Response:
        """A zip is listed until each file in it is."""
        fields = self.validated()
        name, content = fields.get("name") or fields["file"].name, fields["file"].file
        return Response(
            _shape(actions.add_file(project_id, self.user, name, content, fields.get("replaces"))), 201
        )


class ProjectFile(ProjectEndpoint):
    needs = {"DELETE": Role.EDITOR}
    gives = {"GET": serializers.ProjectFile}

    def get(self, request: Request, project_id: str, file_id: str) -> Response:
        return Response(_shape(actions.project_file(self.member.project_id, file_id)))

    def delete(self, request: Request, project_id: str, file_id: str) -> Response:
        actions.delete_file(project_id, self.user, file_id)
        return Response(status=204)


class PassageSearch(ProjectEndpoint):
    takes = {"GET": serializers.PassageQuery}
    gives = {"GET": serializers.PassagePage}

    def get(self, request: Request, project_id: str) -> HttpResponseBase:
        """The best passages of the project's files."""

        def answer(found: Found) -> Response:
            return Response({"next": None, "results": found["hits"], "note": found["note"] or None})

        query, project = self.validated(), self.member.project
        if not Document.objects.filter(project=project, stage=Stage.READ).exists():
            return answer({"hits": [], "note": ""})
        search = Search(project=str(project.id), attachments=[], query=query["q"], limit=query["limit"])
        searches = runtime.current().chore(Searches)
        return self.answer_after(lambda: searches.find(self.user.get_username(), search), answer)


class FileDetail(Endpoint):
    gives = {"GET": serializers.File}

    def get(self, request: Request, file_id: str) -> Response:
        """A project's file or an attachment, as a source names it."""
        return Response(_head(readable_file(file_id, self.user)))


class FileContent(Endpoint):
    sends = {"GET": ["application/octet-stream"]}

    def get(self, request: Request, file_id: str) -> HttpResponseBase:
        file = readable_file(file_id, self.user)
        name, kind = file.name.rpartition("/")[2], "application/octet-stream"
        return StreamedFile(
            opened(file.file), as_attachment=True, filename=name, content_type=kind, headers=INERT
        )


class FileText(Endpoint):
    sends = {"GET": ["text/plain"]}

    def get(self, request: Request, file_id: str) -> HttpResponse:
        """What a model gets of it."""
        if isinstance(file := readable_file(file_id, self.user), Attachment):
            return text_response(file)
        if file.stage != Stage.READ:
            raise NotFound(file.note or _("This file has not been read yet."))
        text = "".join(joined((passage for _number, passage in numbered_passages(file)), file.media_type))
        return HttpResponse(text, "text/plain; charset=utf-8", headers=INERT)


class FilePage(Endpoint):
    sends = {"GET": ["image/jpeg"]}

    def get(self, request: Request, file_id: str, page: int) -> HttpResponse:
        """A picture of one page of a PDF."""
        file, picture = readable_file(file_id, self.user), b""
        if file.media_type == PDF:
            with opened(file.file) as content:
                ended = wait_for_child(content, partial(start_drawing, self.user.pk, page=page))
            picture = b"" if ended.status else ended.output
        if not picture:
            raise NotFound(_("There is no picture of that page."))
        return HttpResponse(picture, "image/jpeg", headers=INERT)


def _head(file: File) -> Shape:
    note = file.full_note if isinstance(file, Document) else file.note
    return {
        "id": str(file.id),
        "name": file.name,
        "size": file.size,
        "media_type": file.media_type,
        "note": note or None,
    }


def _shape(document: Document) -> Shape:
    return {
        **_head(document),
        "status": document.status,
        "searchable": document.stage == Stage.READ,
        "archive": document.archive or None,
        "created_at": time_shape(document.created_at),
    }
