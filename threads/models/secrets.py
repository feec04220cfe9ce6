"""A column whose text is encrypted with a key derived from SECRET_KEY."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from typing import Any, Self

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

KEY_CHANGED = "has secrets that were stored under another secret key. Enter them again in the admin."


class KeyChanged(Exception):
    """The secret was stored under another SECRET_KEY."""


@dataclass(frozen=True, slots=True)
class Secret:
    """Stays encrypted until `reveal()`, so a row loads under any key, and prints nothing by accident."""

    token: str = field(default="", repr=False)

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(_cipher().encrypt(text.encode()).decode() if text else "")

    def __bool__(self) -> bool:
        return bool(self.token)

    def reveal(self) -> str:
        try:
            return _cipher().decrypt(self.token).decode() if self else ""
        except InvalidToken:
            raise KeyChanged from None


class SecretField(models.Field[Secret, Secret]):
    """Holds a `Secret`. A dump has the encrypted text."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_default(self) -> Secret:
        return Secret()

    def from_db_value(self, value: str, *context: Any) -> Secret:
        return Secret(value)

    def to_python(self, value: Secret | str) -> Secret:
        return value if isinstance(value, Secret) else Secret(value)

    def get_prep_value(self, value: object) -> str:
        if value == "":  # What a migration fills a new column with.
            return ""
        if not isinstance(value, Secret):
            raise TypeError(f"{self.name} takes Secret.of(text).")
        return value.token

    def value_to_string(self, obj: models.Model) -> str:
        return self.value_from_object(obj).token


def _cipher() -> Fernet:
    key = salted_hmac("threads.secrets", "key", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))


def pairs(lines: str, separator: str) -> tuple[tuple[str, str], ...]:
    """The name and the value on each line."""
    parted = (line.partition(separator) for line in lines.split("\n") if line.strip())
    return tuple((name.strip(), value.strip()) for name, _separator, value in parted)
