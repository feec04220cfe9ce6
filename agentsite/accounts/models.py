"""People, their invitations, and the tokens that let their scripts act for them."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Self

from django.contrib.auth.models import AbstractUser, Group
from django.core.validators import RegexValidator
from django.db import DatabaseError, models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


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

    def is_last_superuser(self) -> bool:
        return list(_superusers().values_list("pk", flat=True)) == [self.pk]

    @transaction.atomic
    def delete_unless_last_superuser(self) -> bool:
        # The lock keeps the last two from leaving at the same moment.
        if list(_superusers().select_for_update(no_key=True)) == [self]:
            return False
        self.delete()
        return True


def _superusers() -> models.QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("pk")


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
    def find(cls, secret: str) -> Self | None:
        """The token with this secret, if it signs its user in."""
        return cls.valid().select_related("user").filter(digest=_digest(secret)).first()

    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def note_use(self) -> None:
        """Seldom a write, and never the reason why a request fails."""
        now = timezone.now()
        if self.last_used_at is None or now - self.last_used_at > self.USE_PRECISION:
            with suppress(DatabaseError):
                Token.objects.filter(pk=self.pk).update(last_used_at=now)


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

    @classmethod
    def open(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(accepted_at=None, expires_at__gt=timezone.now())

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
