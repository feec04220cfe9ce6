"""The tools for projects and their files."""

from django.utils.translation import gettext as _
from pydantic import Field

from threads import runtime
from threads.knowledge.access import numbered_passages, readable_file
from threads.knowledge.models import Document, Stage
from threads.knowledge.passages import Passage, joined
from threads.knowledge.search.client import QUERY_CHARACTERS, Found, Search, Searches
from threads.log.shapes import Shape
from threads.mcp_server.caller import Caller
from threads.mcp_server.tool import RESULT_CHARACTERS, Listing, Position, Text, Tool
from threads.projects.access import project_membership
from threads.projects.models import ProjectMember
from threads.refusals import NotFound


class ListProjects(Listing):
    """List your projects. A project holds threads and files."""

    def run(self, caller: Caller) -> Shape:
        members = (
            ProjectMember.objects.filter(user_id=caller.user.pk).select_related("project").order_by("id")
        )
        return self.page(
            list(members[self.window]),
            lambda member: {"project": member.project_id, "name": member.project.name, "role": member.role},
        )


class ListFiles(Listing):
    """List a project's files, by name."""

    project: Text
    name: Text = Field("", max_length=300, description="Only those whose name holds this.")

    def run(self, caller: Caller) -> Shape:
        project_id = project_membership(self.project, caller.user).project_id
        files = Document.objects.listed().filter(project=project_id, name__icontains=self.name)
        return self.page(list(files.order_by("name", "id")[self.window]), _file)


class SearchFiles(Tool):
    """Search a project's files by words and by meaning, and get the best passages.

    Write the query in the language of the files.
    """

    project: Text
    query: Text = Field(min_length=1, max_length=QUERY_CHARACTERS)
    limit: int = Field(8, ge=1, le=20)

    async def call(self, caller: Caller) -> Shape:
        project_id, has_text, unread = await caller.run(self._state, caller)
        found: Found = {"hits": [], "note": ""}
        if has_text:
            search = Search(project=project_id, attachments=[], query=self.query, limit=self.limit)
            found = await runtime.current().chore(Searches).find(caller.user.get_username(), search)
        return {"results": found["hits"], "note": found["note"] or None, "files_not_yet_read": unread}

    def _state(self, caller: Caller) -> tuple[str, bool, int]:
        project_id = project_membership(self.project, caller.user).project_id
        files = Document.objects.filter(project=project_id)
        unread = files.filter(stage__in=[Stage.WAITING, Stage.SCANNED]).count()
        return str(project_id), files.filter(stage=Stage.READ).exists(), unread


class ReadFile(Tool):
    """Read the text of a project's file or of an attachment, by its id."""

    file: Text
    page: int | None = Field(None, ge=1, lt=2**31, description="The page to begin with, if it has pages.")
    start: Position = Field(0, description="The passage to begin with.")

    def run(self, caller: Caller) -> Shape:
        file = readable_file(self.file, caller.user)
        if isinstance(file, Document) and file.stage != Stage.READ:
            raise NotFound(file.note or _("This file has not been read yet."))
        taken: list[Passage] = []
        room, onward = RESULT_CHARACTERS, None
        for number, passage in numbered_passages(file, self.start, self.page):
            if (room := room - len(passage.shown)) < 0 and taken:
                onward = {"start": number}
                break
            taken.append(passage)
        if not taken:
            raise NotFound(
                _("The file has no text there. It may end earlier, have no pages, or be a picture.")
            )
        text = "".join(joined(taken, file.media_type))
        return {"name": file.name, "note": file.note or None, "text": text, "next": onward}


def _file(file: Document) -> Shape:
    return {
        "file": file.id,
        "name": file.name,
        "size": file.size,
        "status": file.status,
        "note": file.full_note or None,
    }
