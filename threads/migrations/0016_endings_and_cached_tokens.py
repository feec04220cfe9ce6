from itertools import count

import django.core.validators
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

BUILT_IN = "openai-responses"


def free_the_built_in_name(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Otherwise its agents would send their threads to OpenAI, and no longer to the provider's address."""
    providers = apps.get_model("threads", "Provider").objects
    for provider in list(providers.filter(name__iexact=BUILT_IN)):
        old = provider.name
        names = (f"{old}-{number}" for number in count(2))
        new = next(name for name in names if not providers.filter(name=name).exists())
        providers.filter(id=provider.id).update(name=new)
        for agent in apps.get_model("threads", "Agent").objects.all():
            if agent.model.startswith(f"{old}:"):
                agent.model = new + agent.model.removeprefix(old)
                agent.save(update_fields=["model"])


def copy_endings_from_turns(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A turn that was steered has several answers, and its reason is that of the last."""
    messages = apps.get_model("threads", "Message").objects
    followed = models.Exists(messages.filter(parent=models.OuterRef("id"), turn=models.OuterRef("turn")))
    for reason in ("max_tokens", "max_steps", "refusal"):
        messages.filter(~followed, role="assistant", turn__reason=reason).update(ending=reason)


class Migration(migrations.Migration):
    dependencies = [
        ("threads", "0015_outside_agents"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("max_tokens", "The answer was cut off at the token limit."),
                    ("max_steps", "The agent stopped at its step limit."),
                    ("refusal", "The model refused, or its provider blocked the answer."),
                ],
                max_length=20,
                null=True,
                verbose_name="ending",
            ),
        ),
        migrations.AddField(
            model_name="providermodel",
            name="cache_read_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=6,
                help_text="Per million tokens. Empty: the input price.",
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="cache read price",
            ),
        ),
        migrations.AddField(
            model_name="providermodel",
            name="cache_write_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=6,
                help_text="Per million tokens. Empty: the input price.",
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="cache write price",
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="cache_read_tokens",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="turn",
            name="cache_write_tokens",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="usagerecord",
            name="cache_read_tokens",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="A part of the input tokens.",
                verbose_name="read from cache",
            ),
        ),
        migrations.AddField(
            model_name="usagerecord",
            name="cache_write_tokens",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="A part of the input tokens.",
                verbose_name="written to cache",
            ),
        ),
        migrations.AlterField(
            model_name="provider",
            name="kind",
            field=models.CharField(
                choices=[
                    ("openai", "OpenAI, or compatible with it"),
                    ("openai-responses", "OpenAI's Responses API, at another address"),
                    ("anthropic", "Anthropic"),
                    ("gemini", "Gemini"),
                ],
                default="openai",
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.RunPython(free_the_built_in_name, migrations.RunPython.noop),
        migrations.RunPython(copy_endings_from_turns, migrations.RunPython.noop),
    ]
