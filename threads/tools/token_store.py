"""The database as the SDK's `OAuthStore`. Its locks are in the values, so they hold across processes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from asgiref.sync import sync_to_async
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from threads.log.transactions import writing
from threads.models.secrets import KeyChanged, Secret
from threads.signals import work_left
from threads.tools.models import McpServer, McpSignIn, McpSignInStep
from threads.users import UserId

if TYPE_CHECKING:
    from mcp.client.oauth import StoreKey

MOST_STEPS = 20
"""Of one person at one server. Past that, the oldest unfinished sign-in has to be begun again."""
STEP_SECONDS = 3600

Run = Callable[..., Awaitable[Any]]


class ServerChanged(Exception):
    """What was about to be stored belongs to a server that has gone, or has another address."""


async def in_request(work: Callable[..., Any], *arguments: Any) -> Any:
    return await sync_to_async(work)(*arguments)


@dataclass(frozen=True)
class TokenStore:
    """Reaches the rows of one person at one server, and no others."""

    server: McpServer
    user_id: UserId
    read: Run = in_request
    write: Run = in_request
    finishing: bool = False
    """Tokens that it stores are those of a new sign-in."""

    async def get(self, key: "StoreKey", /) -> str | None:
        value: str | None = await self.read(self._get, key)
        return value

    async def compare_and_set(
        self, key: "StoreKey", expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        return bool(await self.write(self._compare_and_set, key, expected, value, ttl))

    def sign_in(self) -> McpSignIn | None:
        return self._sign_ins().first()

    def want(self, challenge: dict[str, str] | None, refused: datetime | None) -> None:
        """Note that a call waits, unless the person has signed in since the sign-in that was `refused`."""
        with writing():
            self._lock()
            sign_in = self._sign_ins().get_or_create(server=self.server, user_id=self.user_id)[0]
            if sign_in.signed_in_at in (None, refused):
                self._sign_ins().update(wanted=True, challenge=challenge or sign_in.challenge)

    def forget(self) -> None:
        """A turn that waits for the sign-in keeps waiting."""
        with writing():
            self._steps().delete()
            self._sign_ins().filter(wanted=False).delete()
            self._sign_ins().update(tokens=Secret(), signed_in_at=None)

    def _get(self, key: "StoreKey") -> str | None:
        if key.kind == "tokens":
            secret = self._sign_ins().values_list("tokens", flat=True).first()
        else:
            current = self._steps().filter(key=str(key), expires_at__gt=timezone.now())
            secret = current.values_list("value", flat=True).first()
        try:
            return secret.reveal() if secret else None
        except KeyChanged:
            return None

    def _compare_and_set(
        self, key: "StoreKey", expected: str | None, value: str | None, ttl: int | None
    ) -> bool:
        secret = Secret.of(value or "")
        with writing():
            self._lock()
            if self._get(key) != expected:
                return False
            if key.kind == "tokens":
                self._set_tokens(secret)
            else:
                self._set_step(str(key), secret, ttl or STEP_SECONDS)
        return True

    def _set_tokens(self, tokens: Secret) -> None:
        fields: dict[str, Any] = {"tokens": tokens}
        if not tokens:
            fields["signed_in_at"] = None
        elif self.finishing:
            fields |= {"signed_in_at": timezone.now(), "wanted": False, "challenge": None}
            transaction.on_commit(partial(work_left.send, McpSignIn))
        McpSignIn.objects.update_or_create(fields, server=self.server, user_id=self.user_id)

    def _set_step(self, key: str, value: Secret, seconds: int) -> None:
        self._steps().filter(key=key).delete()
        if value:
            expires_at = timezone.now() + timedelta(seconds=seconds)
            self._steps().create(
                server=self.server, user_id=self.user_id, key=key, value=value, expires_at=expires_at
            )
            surplus = self._steps().order_by("-id").values_list("id", flat=True)[MOST_STEPS:]
            self._steps().filter(id__in=list(surplus)).delete()

    def _lock(self) -> None:
        current = McpServer.objects.select_for_update(no_key=True).filter(id=self.server.pk).first()
        if current is None or current.audience() != self.server.audience():
            raise ServerChanged

    def _sign_ins(self) -> QuerySet[McpSignIn]:
        return McpSignIn.objects.filter(server=self.server, user_id=self.user_id)

    def _steps(self) -> QuerySet[McpSignInStep]:
        return McpSignInStep.objects.filter(server=self.server, user_id=self.user_id)


def prune_steps() -> bool:
    """Delete one batch of the sign-ins that were begun and have expired. False when none is left."""
    expired = McpSignInStep.objects.filter(expires_at__lte=timezone.now())
    if not (ids := list(expired.values_list("id", flat=True)[:500])):
        return False
    with writing():
        McpSignInStep.objects.filter(id__in=ids).delete()
    return True
