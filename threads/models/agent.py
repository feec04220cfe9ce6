import shlex
from typing import Self

from django.contrib.auth.models import Group
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from sessions_core.acp.spec import SILENCE_SECONDS, AgentSpec
from threads.models.agent_member import AgentMember
from threads.models.providers import ProviderModel
from threads.models.secrets import KEY_CHANGED, KeyChanged, SecretField, pairs
from threads.users import UserId, group_holds

DEFAULT_AGENT = "default"
OWN_PREFIX = "own-"
DEFAULT_INSTRUCTIONS = "You are a helpful assistant. Use Markdown where it helps."


class AgentQuerySet(models.QuerySet["Agent"]):
    def usable_by(self, user_id: UserId | None) -> Self:
        through_a_group = group_holds("groups", user_id)
        closed_models = ProviderModel.objects.closed_to(user_id).full_names()
        offered = (models.Q(groups=None) | through_a_group) & ~models.Q(model__in=closed_models)
        shared = models.Q(id__in=AgentMember.objects.held_by(user_id).values("agent"))
        return self.filter(models.Q(based_on="") & offered | shared).distinct()

    def of_staff(self) -> Self:
        return self.filter(based_on="")

    def behind(self, name: str) -> Self:
        """The staff's agent whose rules hold for this name: itself, or the one that it is based on."""
        base = Agent.objects.filter(name=name).values("based_on")
        return self.of_staff().filter(models.Q(name=name) | models.Q(name__in=base))


class Agent(models.Model):
    name = models.SlugField(_("name"), unique=True, help_text=_("How threads and the API refer to it."))
    title = models.CharField(_("title"), max_length=100)
    description = models.CharField(_("description"), max_length=300, blank=True)
    instructions = models.TextField(_("instructions"), blank=True, default=DEFAULT_INSTRUCTIONS)
    model = models.CharField(
        _("model"), max_length=300, blank=True, help_text=_("provider:name. Empty: AGENTSITE_MODEL.")
    )
    temperature = models.FloatField(
        _("temperature"), null=True, blank=True, validators=[MinValueValidator(0), MaxValueValidator(2)]
    )
    max_tokens = models.PositiveIntegerField(
        _("longest answer"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("In tokens."),
    )
    context_tokens = models.PositiveIntegerField(
        _("window"), null=True, blank=True, help_text=_("In tokens, where the provider doesn't tell.")
    )
    max_steps = models.PositiveSmallIntegerField(
        _("step limit"),
        default=25,
        validators=[MinValueValidator(1)],
        help_text=_("How often the model is asked in one turn, at most."),
    )
    tools = models.JSONField(default=dict, blank=True, help_text=_("A policy by tool name."))
    approvers = models.JSONField(
        _("approvers"),
        default=dict,
        blank=True,
        help_text=_("By tool name, the id of the group that must approve each call."),
    )
    mcp_servers = models.ManyToManyField(
        "threads.McpServer", blank=True, related_name="agents", verbose_name=_("MCP servers")
    )
    groups = models.ManyToManyField(
        Group,
        blank=True,
        related_name="+",
        verbose_name=_("groups"),
        help_text=_("None: everyone may use it."),
    )

    command = models.TextField(
        _("command"),
        blank=True,
        help_text=_("Run without a shell, as the site's own user. Put keys in the environment."),
    )
    folder = models.CharField(_("working folder"), max_length=1000, blank=True)
    env = SecretField(_("environment"), blank=True)
    silence_seconds = models.PositiveIntegerField(
        _("time-out"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Seconds of silence after which a turn fails. Empty: 600."),
    )

    # A person's own agent has these, and takes all but its texts and its model from its base.
    based_on = models.SlugField(_("based on"), blank=True, editable=False)
    only_tools = models.JSONField(_("allowed tools"), null=True, editable=False)
    project = models.ForeignKey(
        "threads.Project",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        verbose_name=_("files of"),
    )

    objects = AgentQuerySet.as_manager()

    class Meta:
        verbose_name = _("agent")
        verbose_name_plural = _("agents")
        ordering = ["id"]
        permissions = [("run_commands", "Can set up outside agents, which run any command")]

    def __str__(self) -> str:
        return self.title

    def may_use(self, tool: str) -> bool:
        """False for a tool that an own agent leaves out. The others are still subject to their policies."""
        return self.only_tools is None or tool in self.only_tools

    @property
    def acp_name(self) -> str:
        """What stands in place of a model's name if a command answers, and otherwise nothing."""
        return f"acp:{self.name}" if self.command else ""

    def acp_spec(self) -> AgentSpec | None:
        if not self.command:
            return None
        command, seconds = tuple(shlex.split(self.command)), self.silence_seconds or SILENCE_SECONDS
        try:
            return AgentSpec(self.name, command, self.folder, pairs(self.env.reveal(), "="), seconds)
        except KeyChanged:
            return AgentSpec(self.name, command, self.folder, problem=KEY_CHANGED)
