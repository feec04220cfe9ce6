"""Model servers that are set up in the admin, and the models offered from each."""

from decimal import Decimal
from typing import Any, Self, get_args

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Concat
from django.utils.translation import gettext_lazy as _

from sessions_core.providers import Provider as BuiltIn
from threads.models.prepared import Prepared
from threads.models.secrets import SecretField
from threads.users import UserId, group_holds

BUILT_IN: tuple[str, ...] = get_args(BuiltIn)
"""The providers that the environment sets up."""
MODEL_NAME_LENGTH = 240


def validate_not_built_in(name: str) -> None:
    if name.lower() in BUILT_IN:
        raise ValidationError(_("That name belongs to a built-in provider. Pick another."))


class Provider(models.Model):
    class Kind(models.TextChoices):
        OPENAI = "openai", _("OpenAI, or compatible with it")
        OPENAI_RESPONSES = "openai-responses", _("OpenAI's Responses API, at another address")
        ANTHROPIC = "anthropic", "Anthropic"
        GEMINI = "gemini", "Gemini"

    name = models.SlugField(
        _("name"),
        unique=True,
        validators=[validate_not_built_in],
        help_text=_("Agents name its models as NAME:MODEL."),
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.OPENAI)
    base_url = models.CharField(
        _("base URL"),
        max_length=500,
        blank=True,
        help_text=_("Such as http://localhost:11434/v1. Empty: the maker's own service."),
    )
    key = SecretField(editable=False)

    class Meta:
        verbose_name = _("provider")
        verbose_name_plural = _("providers")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ProviderModelQuerySet(models.QuerySet["ProviderModel"]):
    def named(self, model: str) -> Self:
        """The one, if any, that `PROVIDER:NAME` names."""
        provider, _colon, name = model.partition(":")
        return self.none() if provider in BUILT_IN else self.filter(provider__name=provider, name=name)

    def closed_to(self, user_id: UserId | None) -> Self:
        return self.filter(groups__isnull=False).exclude(group_holds("groups", user_id))

    def offered_to(self, user_id: UserId | None) -> Self:
        return self.filter(models.Q(groups=None) | group_holds("groups", user_id), offered=True).distinct()

    def full_names(self) -> "models.QuerySet[ProviderModel, Any]":
        full_name = Concat("provider__name", models.Value(":"), "name", output_field=models.CharField())
        return self.annotate(full_name=full_name).values_list("full_name", flat=True)


class ProviderModel(models.Model):
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="offers", verbose_name=_("provider"))
    name = models.CharField(
        _("name"), max_length=MODEL_NAME_LENGTH, help_text=_("As the provider spells it.")
    )
    context_tokens = models.PositiveIntegerField(
        _("window"), null=True, blank=True, help_text=_("In tokens, where the provider doesn't tell.")
    )
    input_price = models.DecimalField(
        _("input price"),
        max_digits=12,
        decimal_places=6,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("Per million tokens."),
    )
    output_price = models.DecimalField(
        _("output price"),
        max_digits=12,
        decimal_places=6,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("Per million tokens."),
    )
    cache_read_price = models.DecimalField(
        _("cache read price"),
        max_digits=12,
        decimal_places=6,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("Per million tokens. Empty: the input price."),
    )
    cache_write_price = models.DecimalField(
        _("cache write price"),
        max_digits=12,
        decimal_places=6,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("Per million tokens. Empty: the input price."),
    )
    offered = models.BooleanField(
        _("on offer"),
        default=False,
        help_text=_("People may pick it for a thread, a prompt or an agent of their own."),
    )
    groups = models.ManyToManyField(
        Group,
        blank=True,
        related_name="+",
        verbose_name=_("groups"),
        help_text=_("None: everyone may use it."),
    )

    objects = ProviderModelQuerySet.as_manager()

    class Meta:
        verbose_name = _("model")
        verbose_name_plural = _("models")
        constraints = [models.UniqueConstraint(fields=["provider", "name"], name="one_model_per_name")]

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"


_prices = Prepared(
    lambda provider, name: ProviderModel.objects.filter(provider__name=provider, name=name).values_list(
        "input_price", "output_price"
    )
)


def prices_of(model: str) -> tuple[Decimal, Decimal] | None:
    """What a million input and output tokens of `PROVIDER:NAME` cost. With one price set, the other is 0."""
    provider, _colon, name = model.partition(":")
    prices = None if provider in BUILT_IN else _prices.first(provider, name)
    if prices is None or prices == (None, None):
        return None
    return prices[0] or Decimal(0), prices[1] or Decimal(0)


def cache_prices_of(model: str, input_price: Decimal) -> tuple[Decimal, Decimal]:
    """What a million tokens cost that are read from the prompt cache, and written to it."""
    prices = ProviderModel.objects.named(model).values_list("cache_read_price", "cache_write_price").first()
    read, write = prices or (None, None)
    return input_price if read is None else read, input_price if write is None else write
