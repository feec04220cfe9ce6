"""People, and the tokens that let their scripts act for them."""

import hashlib
import secrets
from typing import Self

from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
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


class Token(models.Model):
    """An API token. Only its digest is stored, so a copy of the database signs nobody in."""

    PREFIX = "ags_"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens", verbose_name=_("user"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField(_("starts with"), max_length=12, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return f"{self.hint}…"

    @classmethod
    def issue(cls, user: User) -> str:
        """Stores a new token and returns its secret, which can't be had again."""
        secret = cls.PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(user=user, digest=_digest(secret), hint=secret[:10])
        return secret

    @classmethod
    def find(cls, secret: str) -> Self | None:
        """The token with this secret, if its user may sign in."""
        return cls.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()


def _digest(secret: str) -> str:
    # 256 random bits can't be guessed, so a fast hash without a salt is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
