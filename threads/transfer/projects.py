"""Brings back the projects that our own zip lists, and puts its threads in them."""

from uuid import UUID
from zipfile import ZipFile

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.knowledge.actions import add_file, clean_path, has_file
from threads.models import Thread
from threads.projects.actions import move_thread
from threads.refusals import Invalid, Refusal
from threads.transfer import values
from threads.transfer.actions import Conversation, project_for
from threads.transfer.report import Report
from threads.transfer.sources.own import others
from threads.transfer.unpacking import FILES, Document, opened
from threads.transfer.values import Object, items, objects, text


class Projects:
    def __init__(self, user: AbstractBaseUser, report: Report) -> None:
        self._user, self._report = user, report
        self._found: dict[str, tuple[UUID, bool]] = {}

    @property
    def ids(self) -> dict[str, UUID]:
        """By exported id, the id here."""
        return {key: id for key, (id, _new) in self._found.items()}

    def bring(self, manifest: Object, document: Document) -> None:
        for project in objects(manifest.get("projects")):
            self._bring(project, text(manifest.get("exported_by")), document)

    def place(self, thread: Thread, conversation: Conversation, *, new: bool) -> None:
        """A thread that was here already moves only into a project that wasn't."""
        if not conversation.project or thread.project_id:
            return
        id, project_is_new = self._found.get(conversation.project, (None, False))
        if id is None:
            if new:
                self._report.note(
                    conversation.title, _("Its project is not in the export, so it is in none.")
                )
        elif new or project_is_new:
            try:
                move_thread(thread.id, self._user, id)
            except Refusal as refusal:
                self._report.note(conversation.title, _("It was not put in its project. %s") % refusal.detail)

    def _bring(self, project: Object, exporter: str, manifest: Document) -> None:
        name = text(project.get("name"))
        if (key := values.uuid(project.get("id"))) is None:
            self._report.note(name, _("The project has no id, and was left out."))
            return
        try:
            id, new = project_for(self._user, key, name, text(project.get("instructions")))
        except Refusal as refusal:
            self._report.note(name, _("The project was left out. %s") % refusal.detail)
            return
        self._found[str(key)] = id, new
        for file in objects(project.get("files")):
            self._bring_file(id, name, file, manifest)
        if new:
            self._report.note_members(name, others(project.get("members"), exporter))
            if servers := ", ".join(map(text, items(project.get("mcp_servers")))):
                self._report.note(name, _("These MCP servers were left out: %s.") % servers[:1000])

    def _bring_file(self, project_id: UUID, project_name: str, file: Object, manifest: Document) -> None:
        """A file of that name that is there already stays, since it may be newer than the export."""
        name, origin, archive = clean_path(text(file.get("name"))), text(file.get("archive")), manifest.home
        if has_file(project_id, name, origin):
            return
        try:
            if not (
                isinstance(archive, ZipFile)
                and (member := archive.NameToInfo.get(FILES + text(file.get("id"))))
            ):
                raise Invalid(_("It is not in the export."))
            with opened(archive, member) as content:
                add_file(project_id, self._user, name, content, from_zip=origin)
        except Refusal as refusal:
            facts = {"name": name, "reason": refusal.detail}
            self._report.note(project_name, _("The file “%(name)s” was left out. %(reason)s") % facts)
