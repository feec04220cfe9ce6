"""People, their invitations, and the tokens that let their scripts act for them."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.contrib.auth.models import AbstractUser, Group
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import DatabaseError, models, transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.actions.departures import begin_departure
from threads.log.transactions import writing
from threads.models.prepared import Prepared
from threads.users import namesakes

is_active_changed = Signal()
"""Sent with `user_ids`, inside the transaction that deactivates or reactivates them."""


class UserQuerySet(models.QuerySet["User"]):
    def update(self, **values: Any) -> int:
        if "is_active" not in values:
            return super().update(**values)
        with transaction.atomic():
            before = dict(self.values_list("pk", "is_active"))
            count = super().update(**values)
            _announce_changes(before)
        return count


class UserManager(DjangoUserManager["User"]):
    def get_queryset(self) -> UserQuerySet:
        return UserQuerySet(self.model, using=self._db)


class User(AbstractUser):
    username = models.CharField(
        _("username"),
        max_length=150,
        unique=True,
        help_text=_("Others see it beside your messages, and use it to share threads with you."),
        validators=[
            RegexValidator(
                r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|\A\s|\s\Z",
                _("A username is one line of text, with no space at either end."),
                inverse_match=True,
            )
        ],
        error_messages={"unique": _("Somebody has that username already.")},
    )

    objects: ClassVar[UserManager] = UserManager()

    def save(self, *args: Any, **options: Any) -> None:
        fields = options.get("update_fields")
        if self.pk is None or (fields is not None and "is_active" not in fields):
            super().save(*args, **options)
            return
        with transaction.atomic():
            before = dict(User.objects.filter(pk=self.pk).values_list("pk", "is_active"))
            super().save(*args, **options)
            _announce_changes(before)

    def clean(self) -> None:
        """Nobody may pass for a colleague by a capital letter."""
        super().clean()
        stored = User.objects.filter(pk=self.pk).values_list("username", flat=True).first()
        if self.username != stored and set(namesakes(self.username)) - {stored}:
            raise ValidationError({"username": _("Somebody has that username already.")})

    def is_last_superuser(self) -> bool:
        return include_every_superuser([self])

    @transaction.atomic
    def delete_unless_last_superuser(self) -> bool:
        if self.is_last_superuser():
            return False
        self.close()
        return True

    @transaction.atomic
    def close(self) -> None:
        """End its access now, and delete it in batches once that is committed."""
        self.is_active = False
        self.save(update_fields=["is_active"])
        begin_departure(self)


@transaction.atomic
def include_every_superuser(users: Iterable[User]) -> bool:
    """Ask in the transaction that removes them: its lock keeps the last two from leaving at one moment."""
    superusers = User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("pk")
    locked = set(superusers.select_for_update(no_key=True))
    return bool(locked) and locked <= set(users)


def _announce_changes(before: dict[int, bool]) -> None:
    now = User.objects.filter(pk__in=before).values_list("pk", "is_active")
    if changed := [pk for pk, is_active in now if is_active != before[pk]]:
        is_active_changed.send(User, user_ids=changed)


class Token(models.Model):
    """An API token. Only its digest is stored, so a copy of the database signs nobody in."""

    PREFIX = "ags_"
    NAME_LENGTH = 100
    USE_PRECISION = timedelta(minutes=1)

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens", verbose_name=_("user"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField(_("starts with"), max_length=12, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    read_only = models.BooleanField(_("read only"), default=False)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, editable=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return f"{self.hint}…"

    @classmethod
    def issue(
        cls, user: User, *, name: str = "", expires_at: datetime | None = None, read_only: bool = False
    ) -> str:
        """Stores a new token and returns its secret, which can't be had again."""
        secret = cls.PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(
            user=user,
            digest=_digest(secret),
            hint=secret[:10],
            name=name,
            expires_at=expires_at,
            read_only=read_only,
        )
        return secret

    @classmethod
    def valid(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(user__is_active=True).exclude(expires_at__lte=timezone.now())

    @classmethod
    def find(cls, secret: str) -> "Token | None":
        """The token with this secret, if it signs its user in."""
        token = _token_by_digest.first(_digest(secret))
        return None if token is None or token.has_expired() else token

    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def note_use(self) -> None:
        """Seldom a write, and never the reason why a request fails."""
        now = timezone.now()
        if self.last_used_at is None or now - self.last_used_at > self.USE_PRECISION:
            with suppress(DatabaseError), writing():
                Token.objects.filter(pk=self.pk).update(last_used_at=now)


_token_by_digest = Prepared(
    lambda digest: Token.objects.filter(digest=digest, user__is_active=True).select_related("user")
)


def in_a_week() -> datetime:
    return timezone.now() + timedelta(days=7)


class Invitation(models.Model):
    """Lets one person make an account. As with a token, only the digest of its key is stored."""

    note = models.CharField(
        _("for"), max_length=200, help_text=_("Whom it is meant for. Only staff see this.")
    )
    groups = models.ManyToManyField(Group, blank=True, related_name="+", verbose_name=_("groups"))
    expires_at = models.DateTimeField(_("expires"), default=in_a_week)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_by = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+", verbose_name=_("invited by")
    )
    accepted_at = models.DateTimeField(_("accepted"), null=True, editable=False)
    accepted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+", verbose_name=_("account")
    )

    key = ""
    """Known only to the instance that `issue` was called on."""

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note

    def clean(self) -> None:
        if self._state.adding and self.expires_at and self.expires_at <= timezone.now():
            raise ValidationError({"expires_at": _("That time has passed, so the link would never work.")})

    @classmethod
    def open(cls) -> models.QuerySet[Self]:
        unused = cls.objects.filter(accepted_at=None, expires_at__gt=timezone.now())
        # A subquery, since with a join `accept` would no longer test and write the row in one step.
        return unused.exclude(created_by__in=User.objects.filter(is_active=False))

    @classmethod
    def find(cls, key: str) -> Self | None:
        return cls.open().filter(digest=_digest(key)).first()

    def issue(self) -> None:
        self.key = secrets.token_urlsafe(32)
        self.digest = _digest(self.key)
        self.save()

    @transaction.atomic
    def accept(self, user: User) -> bool:
        """Stores the new user, unless somebody else was first."""
        if not self.open().filter(pk=self.pk).update(accepted_at=timezone.now()):
            return False
        user.save()
        user.groups.set(self.groups.all())
        Invitation.objects.filter(pk=self.pk).update(accepted_by=user)
        return True


class ClaimedMembership(models.Model):
    """Marks a place in a group as given by single sign-on, which may take only those away."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "group"], name="one_claim_per_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.group}"


class CacheEntry(models.Model):
    """The table of Django's database cache. As a model, it comes with the migrations."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.cache_key


def _digest(secret: str) -> str:
    # 256 random bits can't be guessed, so a fast hash without a salt is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
