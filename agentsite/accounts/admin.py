from collections.abc import Iterator
from typing import Any, cast

# Imported for their registrations, some of which are undone below.
import allauth.account.admin
import allauth.mfa.admin
import allauth.socialaccount.admin  # noqa: F401
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialApp, SocialToken
from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin as DjangoGroupAdmin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext_lazy as _

from agentsite.accounts.links import absolute
from agentsite.accounts.models import Invitation, Token, User, include_every_superuser
from agentsite.accounts.passwords import reset_link
from threads.admin.deleting import Consequence, ConsequencesAdmin, may_see
from threads.admin.shown_once import ShownOnceAdmin
from threads.models import Agent, Departure, Member, ProviderModel, Role, Thread
from threads.projects.models import Project, ProjectMember

# The provider comes from the environment, and a second factor is nobody else's to read.
admin.site.unregister([Authenticator, EmailAddress, SocialApp, SocialToken])
admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(ConsequencesAdmin[Group], DjangoGroupAdmin):
    def obstacles(self, doomed: list[Group]) -> Iterator[str]:
        """An agent or a model that lost its last group would be open to everyone."""
        others = Group.objects.exclude(id__in=[group.id for group in doomed])
        for model in (Agent, ProviderModel):
            for limited in model.objects.filter(groups__in=doomed).exclude(groups__in=others).distinct():
                warning = _("The %(kind)s “%(name)s”, which without a group would be open to everyone")
                yield warning % {"kind": model._meta.verbose_name, "name": limited}

    def consequences(self, request: HttpRequest, doomed: list[Group]) -> Iterator[Consequence]:
        agents = Agent.objects.filter(groups__in=doomed)
        yield Consequence.of(_("Agents that only their other groups may then use"), agents)
        models = ProviderModel.objects.filter(groups__in=doomed).select_related("provider")
        yield Consequence.of(_("Models that only their other groups may then use"), models)


class UserForm(UserChangeForm[User]):
    def clean(self) -> dict[str, Any] | None:
        stays = all(self.cleaned_data.get(flag) for flag in ("is_active", "is_staff", "is_superuser"))
        if not stays and self.instance.is_last_superuser():
            raise ValidationError(
                _("The last superuser must stay active, staff and superuser. Make somebody else one first.")
            )
        return super().clean()


@admin.register(User)
class UserAdmin(ConsequencesAdmin[User], DjangoUserAdmin[User]):
    list_display = ["username", "email", "is_active", "is_staff", "last_login"]
    actions = ["make_reset_links", "turn_off_two_factor"]
    form = UserForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(pk__in=Departure.objects.values("user"))

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        obj.close()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            user.close()

    def obstacles(self, doomed: list[User]) -> Iterator[str]:
        if include_every_superuser(doomed):
            yield str(_("The site’s last superuser. Make somebody else one first."))

    def consequences(self, request: HttpRequest, doomed: list[User]) -> Iterator[Consequence]:
        named = may_see(request, Thread)
        threads = (
            Thread.objects.existing().filter(members__user__in=doomed, parent=None).order_by("created_at")
        )
        shared = Exists(Member.objects.filter(thread=OuterRef("pk")).exclude(user__in=doomed))
        sentence = _("Threads that nobody else is in, which are deleted too")
        yield Consequence.of(sentence, threads.filter(~shared), named=named)
        yield Consequence.of(
            _("Threads that stay with their other members"), threads.filter(shared), named=named
        )
        owners = Member.objects.filter(thread=OuterRef("pk"), role=Role.OWNER).exclude(user__in=doomed)
        trash = (
            Thread.objects.trashed().filter(~Exists(owners), members__user__in=doomed).order_by("created_at")
        )
        sentence = _("Threads in the trash that nobody else owns, which are deleted for good")
        yield Consequence.of(sentence, trash, named=named)
        others = Exists(ProjectMember.objects.filter(project=OuterRef("pk")).exclude(user__in=doomed))
        projects = Project.objects.filter(~others, members__user__in=doomed)
        sentence = _("Projects that nobody else is in, which are deleted too")
        yield Consequence.of(sentence, projects, named=may_see(request, Project))

    @transaction.atomic
    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Keeps the lock on the superusers from the check to the deletion, as the page of one user does."""
        return super().response_action(request, *args, **kwargs)

    @admin.action(description=_("Make a password reset link"), permissions=["change"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        for user in users:
            self.log_change(request, user, "Made a password reset link.")
        return _show_once(request, _("Password reset"), [(user, reset_link(request, user)) for user in users])

    @admin.action(description=_("Turn off two-factor sign-in"), permissions=["change"])
    def turn_off_two_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            if Authenticator.objects.filter(user=user).delete()[0]:
                self.log_change(request, user, "Turned off two-factor sign-in.")
        self.message_user(request, _("Two-factor sign-in is off for these users."), messages.SUCCESS)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Tokens are listed and revoked here. The settings page and `agentsite createtoken` make them."""

    list_display = ["hint", "name", "user", "read_only", "created_at", "expires_at", "last_used_at"]
    readonly_fields = ["hint", "name", "user", "read_only", "created_at", "expires_at", "last_used_at"]
    search_fields = ["hint", "name", "user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False


@admin.register(Invitation)
class InvitationAdmin(ShownOnceAdmin[Invitation]):
    """Saving one shows its link. Deleting one withdraws it."""

    list_display = ["note", "created_by", "expires_at", "accepted_at", "accepted_by"]
    list_select_related = ["created_by", "accepted_by"]
    fields = ["note", "groups", "expires_at"]
    search_fields = ["note"]

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """Staff could invite themselves, so they may give only what they have."""
        user = cast(User, request.user)
        if not user.is_superuser:
            kwargs["queryset"] = user.groups.all()
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        obj.created_by = cast(User, request.user)
        obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Invitation, post_url_continue: str | None = None
    ) -> HttpResponse:
        link = absolute(request, reverse("join", args=[obj.key]))
        return _show_once(request, _("Invitation"), [(obj, link)])


def _show_once(request: HttpRequest, title: object, links: list[tuple[Any, str]]) -> HttpResponse:
    context = {**admin.site.each_context(request), "title": title, "links": links}
    response = TemplateResponse(request, "accounts/links.html", context)
    add_never_cache_headers(response)
    return response
