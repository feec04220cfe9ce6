import re

from django.db import models
from django.utils.translation import gettext_lazy as _

from sessions_core.tools import Policy


class McpServer(models.Model):
    name = models.SlugField(_("name"), max_length=24, unique=True)
    command = models.TextField(_("command"), blank=True)
    url = models.TextField(_("URL"), blank=True)
    seconds = models.PositiveIntegerField(_("time-out"), default=60, help_text=_("Seconds for one call."))

    class Meta:
        verbose_name = _("MCP server")
        verbose_name_plural = _("MCP servers")

    def __str__(self) -> str:
        return self.name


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
        return re.sub(r"[^A-Za-z0-9_-]", "_", f"{self.server.name}__{self.name}")[:64]
