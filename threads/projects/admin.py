"""Projects in the admin, where staff attach MCP servers. Their own people make them and manage members."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy

from django import forms
from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.utils.html import format_html
from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.actions.instructions import INSTRUCTIONS_LENGTH
from threads.models import Role
from threads.projects.access import holding
from threads.projects.actions import NAME_LENGTH, delete_project, update_project
from threads.projects.models import Project, ProjectMember
from threads.refusals import NotFound
from threads.users import username_at


class Lines(forms.CharField):
    """A browser sends each line break as CR LF, whichever it was given."""

    widget = forms.Textarea

    def to_python(self, value: object) -> str:
        return normalize_newlines(super().to_python(value) or "")

    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(initial) != self.to_python(data)


class ProjectForm(forms.ModelForm[Project]):
    """The page sends back the texts that it opened with, so that only what staff changed is saved."""

    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH, show_hidden_initial=True)
    instructions = Lines(
        label=_("Instructions"), max_length=INSTRUCTIONS_LENGTH, required=False, show_hidden_initial=True
    )

    def clean_instructions(self) -> str:
        typed: str = self.cleaned_data["instructions"]
        field, key = self.fields["instructions"], self["instructions"].html_initial_name
        if key not in self.data or "instructions" not in self.changed_data:
            return typed
        # The admin's transaction keeps this lock until the save.
        with holding(self.instance.id, SITE, Role.EDITOR) as project:
            stored = project.instructions
        if field.to_python(stored) in (field.to_python(self.data[key]), typed):
            return typed
        data = copy(self.data)
        data[key] = stored  # type: ignore[index]  # A copy of a QueryDict is mutable.
        self.data = data
        problem = _("Someone else changed the instructions meanwhile. Save again to replace their text:")
        raise forms.ValidationError(format_html("{}<br><q>{}</q>", problem, linebreaksbr(stored)))


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    list_display = ["name", "people", "created_at"]
    search_fields = ["name", username_at("members__user")]
    ordering = ["-created_at"]

    form = ProjectForm
    fields = ["name", "instructions", "mcp_servers", "people", "created_at"]
    readonly_fields = ["people", "created_at"]
    filter_horizontal = ["mcp_servers"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        direct = ProjectMember.objects.exclude(direct_role="").select_related("user")
        return super().get_queryset(request).prefetch_related(Prefetch("members", direct), "groups__group")

    @admin.display(description=_("members"))
    def people(self, project: Project) -> str:
        return ", ".join(
            map(str, [*project.members.all(), *(each for each in project.groups.all() if each.group)])
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Project, form: ProjectForm, change: bool) -> None:
        changed = {name: getattr(obj, name) for name in ("name", "instructions") if name in form.changed_data}
        update_project(obj.id, SITE, **changed)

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
