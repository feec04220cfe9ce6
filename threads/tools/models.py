import re
import shlex
from zlib import crc32

from django.db import models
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

    class Meta:
        verbose_name = _("MCP server")
        verbose_name_plural = _("MCP servers")

    def __str__(self) -> str:
        return self.name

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
