"""Projects in the admin, where staff attach MCP servers. Their own people make them and manage members."""

from collections.abc import Iterable
from contextlib import suppress

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.actions.projects import INSTRUCTIONS_LENGTH, delete_project, update_project
from threads.models import Project
from threads.refusals import NotFound


class ProjectForm(forms.ModelForm[Project]):
    instructions = forms.CharField(
        label=_("Instructions"), widget=forms.Textarea, max_length=INSTRUCTIONS_LENGTH, required=False
    )


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    list_display = ["name", "people", "created_at"]
    search_fields = ["name", "members__user__username"]
    ordering = ["-created_at"]

    form = ProjectForm
    fields = ["name", "instructions", "mcp_servers", "people", "created_at"]
    readonly_fields = ["people", "created_at"]
    filter_horizontal = ["mcp_servers"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return super().get_queryset(request).prefetch_related("members__user")

    @admin.display(description=_("members"))
    def people(self, project: Project) -> str:
        return ", ".join(map(str, project.members.all()))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Project, form: ProjectForm, change: bool) -> None:
        update_project(obj.id, SITE, obj.name, obj.instructions)

    def get_deleted_objects(
        self, objs: Iterable[Project], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Names the projects alone: their threads are kept."""
        names = [str(project) for project in objs]
        return names, {str(self.opts.verbose_name_plural): len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Project) -> None:
        with suppress(NotFound):
            delete_project(obj.id, SITE)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Project]) -> None:
        for project in queryset:
            self.delete_model(request, project)
