"""Staff see how far each file has come, and may delete it or have it read again. They never see its text."""

from collections.abc import Iterable
from contextlib import suppress

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.knowledge.actions import delete_file, read_again
from threads.knowledge.models import Document
from threads.refusals import NotFound

COLUMNS = ("name", "project", "stage", "size", "passages", "created_at")


@admin.register(Document)
class DocumentAdmin(admin.ModelAdmin[Document]):
    list_display = COLUMNS
    list_filter = ["stage"]
    list_select_related = ["project"]
    search_fields = ["name", "project__name"]
    ordering = ["-id"]
    actions = ["reread"]
    fields = readonly_fields = (*COLUMNS, "archive", "author", "note", "embedded_with", "embedding_fault")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return Document.objects.listed().exclude(project=None)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Document, form: object, change: bool) -> None:
        """No field can be changed, and saving would write back a stale stage."""

    @admin.action(description=_("Read the selected files again"), permissions=["change"])
    def reread(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        self.message_user(request, _("Files that will be read again: %d.") % read_again(queryset))

    def get_deleted_objects(
        self, objs: Iterable[Document], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        names = [str(document) for document in objs]
        return names, {str(self.opts.verbose_name_plural): len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        with suppress(NotFound):
            delete_file(str(obj.project_id), SITE, str(obj.id))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        queryset.update(project=None, claim=None)
