import re
import shlex
from typing import Any
from zlib import crc32

from django.conf import settings
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from sessions_core.tools import Policy
from sessions_core.tools.mcp import ServerSpec
from threads.models.secrets import KEY_CHANGED, KeyChanged, SecretField, pairs

LONGEST_QUALIFIED_NAME = 64


class McpServer(models.Model):
    name = models.SlugField(_("name"), max_length=24, unique=True)
    command = models.TextField(_("command"), blank=True)
    env = SecretField(_("environment"), blank=True)
    url = SecretField(_("URL"), blank=True)
    headers = SecretField(_("headers"), blank=True)
    seconds = models.PositiveIntegerField(_("time-out"), default=60, help_text=_("Seconds for one call."))
    signs_in = models.BooleanField(_("each person signs in"), default=False, db_default=False)
    scopes = models.CharField(_("scopes"), max_length=1000, blank=True, db_default="")
    issuer = models.CharField(_("issuer"), max_length=500, blank=True, db_default="")
    client_id = models.CharField(_("client ID"), max_length=500, blank=True, db_default="")
    client_secret = SecretField(_("client secret"), blank=True)

    class Meta:
        verbose_name = _("MCP server")
        verbose_name_plural = _("MCP servers")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            before = McpServer.objects.select_for_update().filter(id=self.pk).first()
            super().save(*args, **kwargs)
            if before and before.audience() != McpServer.objects.get(id=self.pk).audience():
                self.end_sign_ins()

    def audience(self) -> tuple[object, ...]:
        """What people have signed in to. If it changes, their sign-ins end."""
        return self.signs_in, self.spec().url, self.issuer, self.client_id

    def end_sign_ins(self) -> None:
        self.sign_ins.all().delete()
        self.sign_in_steps.all().delete()

    def spec(self) -> ServerSpec:
        command, *args = shlex.split(self.command) or [""]
        try:
            env, headers = pairs(self.env.reveal(), "="), pairs(self.headers.reveal(), ":")
            return ServerSpec(self.name, command, tuple(args), env, self.url.reveal(), headers)
        except KeyChanged:
            return ServerSpec(self.name, problem=KEY_CHANGED)


class McpTool(models.Model):
    server = models.ForeignKey(McpServer, models.CASCADE, related_name="tools")
    name = models.CharField(_("name"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    parameters = models.JSONField(default=dict)
    policy = models.CharField(
        _("policy"), max_length=10, choices=[(p.value, p.value) for p in Policy], default=Policy.CONFIRM.value
    )

    class Meta:
        verbose_name = _("MCP tool")
        verbose_name_plural = _("MCP tools")
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_tool_per_name")]

    def __str__(self) -> str:
        return self.qualified_name

    @property
    def qualified_name(self) -> str:
        """A name that every provider accepts. One that had to be changed is kept apart by a checksum."""
        name = f"{self.server.name}__{self.name}"
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:LONGEST_QUALIFIED_NAME]
        if plain == name:
            return name
        checksum = f"_{crc32(name.encode()):08x}"
        return plain[: LONGEST_QUALIFIED_NAME - len(checksum)] + checksum


class McpSignIn(models.Model):
    """One person's tokens for one server, or the fact that a call has asked for them."""

    server = models.ForeignKey(McpServer, models.CASCADE, related_name="sign_ins", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tokens = SecretField(editable=False)
    signed_in_at = models.DateTimeField(null=True, blank=True)
    wanted = models.BooleanField(default=False, help_text=_("Turns that ask for it wait while this is set."))
    challenge = models.JSONField(
        null=True, blank=True, help_text=_("What the server said when it refused the tokens.")
    )

    class Meta:
        verbose_name = _("sign-in to an MCP server")
        verbose_name_plural = _("sign-ins to MCP servers")
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["server", "user"], name="one_sign_in_per_person")]

    def __str__(self) -> str:
        return f"{self.user} ({self.server})"


class McpSignInStep(models.Model):
    """What a sign-in that has been begun needs in order to finish, in any process."""

    server = models.ForeignKey(McpServer, models.CASCADE, related_name="sign_in_steps", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=128)
    value = SecretField(editable=False)
    expires_at = models.DateTimeField()

    class Meta:
        verbose_name = _("step of a sign-in")
        verbose_name_plural = _("steps of sign-ins")
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["server", "user", "key"], name="one_step_per_key")]

    def __str__(self) -> str:
        return f"{self.user} ({self.server})"
