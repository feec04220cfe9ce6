"""Own agents in the admin, where staff read and delete them. Their own people change and share them."""

from collections.abc import Iterator
from contextlib import suppress

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.admin.deleting import Consequence, ConsequencesAdmin, may_see
from threads.models import Thread
from threads.own_agents.actions import delete_agent
from threads.own_agents.models import OwnAgent
from threads.refusals import NotFound
from threads.users import username_at


@admin.register(OwnAgent)
class OwnAgentAdmin(ConsequencesAdmin[OwnAgent]):
    list_display = ["title", "name", "based_on", "model", "people"]
    search_fields = ["title", "name", "model", username_at("members__user")]
    fields = [
        "name",
        "title",
        "description",
        "instructions",
        "based_on",
        "model",
        "allowed",
        "project",
        "people",
    ]
    readonly_fields = ["based_on", "allowed", "project", "people"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OwnAgent]:
        own = super().get_queryset(request).exclude(based_on="")
        return own.prefetch_related("members__user", "members__group")

    @admin.display(description=_("members"))
    def people(self, agent: OwnAgent) -> str:
        return ", ".join(map(str, agent.members.all()))

    @admin.display(description=_("allowed tools"))
    def allowed(self, agent: OwnAgent) -> str:
        if agent.only_tools is None:
            return str(_("All of its base’s"))
        return ", ".join(agent.only_tools) or str(_("None"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: OwnAgent | None = None) -> bool:
        return False

    def consequences(self, request: HttpRequest, doomed: list[OwnAgent]) -> Iterator[Consequence]:
        threads = Thread.objects.existing().filter(agent__in=[agent.name for agent in doomed], parent=None)
        sentence = _("Threads that take no prompt until someone picks another agent")
        yield Consequence.of(sentence, threads, named=may_see(request, Thread))

    def delete_model(self, request: HttpRequest, obj: OwnAgent) -> None:
        with suppress(NotFound):
            delete_agent(obj.name, SITE)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[OwnAgent]) -> None:
        for agent in queryset:
            self.delete_model(request, agent)
