"""Keeps a person's groups in step with what the single sign-on provider says of them."""

import logging
from typing import Any

from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction

from agentsite.accounts.models import ClaimedMembership, User

logger = logging.getLogger(__name__)


def follow_provider(sociallogin: SocialLogin | None = None, **signal: Any) -> None:
    if sociallogin and settings.AGENTSITE_OIDC_GROUPS_CLAIM:
        _set_claimed(sociallogin.user, _names(sociallogin))


def leave_with_provider(instance: SocialAccount, origin: Any, **signal: Any) -> None:
    """Once the provider is disconnected, nothing else would take its groups away."""
    # The other origin is a deleted user, whose memberships go anyway.
    if getattr(origin, "model", type(origin)) is SocialAccount:
        _set_claimed(instance.user, set())


def note_given_by_hand(instance: Any, action: str, reverse: bool, pk_set: set[int], **signal: Any) -> None:
    """A new membership is not the provider's, even if an earlier one in that group was."""
    if action == "post_add":
        users, groups = (pk_set, [instance.pk]) if reverse else ([instance.pk], pk_set)
        ClaimedMembership.objects.filter(user__in=users, group__in=groups).delete()


@transaction.atomic
def _set_claimed(user: User, names: set[str]) -> None:
    # Two sign-ins at one moment take turns.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    named = Group.objects.filter(name__in=names)
    for group in named.exclude(permissions=None).exclude(user=user):
        logger.warning("Single sign-on did not add %r to %r, which has permissions.", str(user), group.name)
    wanted = set(named.filter(permissions=None).values_list("pk", flat=True))

    lapsed = ClaimedMembership.objects.filter(user=user).exclude(group__in=wanted)
    user.groups.remove(*lapsed.values_list("group", flat=True))
    lapsed.delete()

    new = wanted - set(user.groups.values_list("pk", flat=True))
    user.groups.add(*new)
    ClaimedMembership.objects.bulk_create(ClaimedMembership(user=user, group_id=pk) for pk in new)


def _names(sociallogin: SocialLogin) -> set[str]:
    """Providers leave an empty claim out, and some give a single name without a list."""
    claim, answers = settings.AGENTSITE_OIDC_GROUPS_CLAIM, sociallogin.account.extra_data
    found = (_look_up(answers.get(source), claim) for source in ("userinfo", "id_token"))
    value = next((value for value in found if value is not None), None)
    if value is None:
        logger.info("Single sign-on gave no claim %r for %r.", claim, str(sociallogin.user))
        return set()
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        logger.warning("The claim %r of %r is not a list of names.", claim, str(sociallogin.user))
        return set()
    return set(names)


def _look_up(claims: Any, path: str) -> Any:
    """A name may have dots of its own, as a URL does. Otherwise they lead into an object."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    first, _dot, rest = path.partition(".")
    return _look_up(claims.get(first), rest)
