import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import threads.models.ids
import threads.models.ordered_json
import threads.models.secrets


class Migration(migrations.Migration):
    dependencies = [
        ("threads", "0031_people"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Exchange",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=threads.models.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        help_text="An agent or a model, as the client named it.", max_length=300
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        blank=True,
                        help_text="Of the conversation, if the client sent all of it.",
                        max_length=64,
                    ),
                ),
                (
                    "system",
                    models.TextField(
                        blank=True, help_text="The system messages that a later response inherits."
                    ),
                ),
                (
                    "echo",
                    models.JSONField(
                        blank=True,
                        help_text="Of a stored response: what it repeats of its request.",
                        null=True,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="McpSignIn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tokens", threads.models.secrets.SecretField(editable=False)),
                ("signed_in_at", models.DateTimeField(blank=True, null=True)),
                (
                    "wanted",
                    models.BooleanField(
                        default=False, help_text="Turns that ask for it wait while this is set."
                    ),
                ),
                (
                    "challenge",
                    models.JSONField(
                        blank=True, help_text="What the server said when it refused the tokens.", null=True
                    ),
                ),
            ],
            options={
                "verbose_name": "sign-in to an MCP server",
                "verbose_name_plural": "sign-ins to MCP servers",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="McpSignInStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=128)),
                ("value", threads.models.secrets.SecretField(editable=False)),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "verbose_name": "step of a sign-in",
                "verbose_name_plural": "steps of sign-ins",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "occasion",
                    models.CharField(help_text="Names the due time or the delivery.", max_length=100),
                ),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "running"),
                            ("finished", "finished"),
                            ("failed", "failed"),
                            ("cancelled", "cancelled"),
                            ("skipped", "skipped"),
                        ],
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("thread", models.UUIDField(null=True)),
                ("message", models.UUIDField(help_text="Its prompt.", null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=threads.models.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="name")),
                ("text", models.TextField(verbose_name="text")),
                (
                    "thread",
                    models.UUIDField(
                        blank=True, help_text="Empty for new threads.", null=True, verbose_name="thread"
                    ),
                ),
                (
                    "project",
                    models.UUIDField(
                        blank=True, help_text="Of its new threads.", null=True, verbose_name="project"
                    ),
                ),
                ("agent", models.SlugField(blank=True, db_index=False, verbose_name="agent")),
                ("model", models.CharField(blank=True, max_length=300, verbose_name="model")),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                (
                    "pause_reason",
                    models.TextField(
                        blank=True, help_text="Unless its owner did it.", verbose_name="why it is paused"
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0, verbose_name="failures in a row")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                ("at", models.DateTimeField(blank=True, null=True, verbose_name="once at")),
                ("cron", models.CharField(blank=True, max_length=200, verbose_name="cron")),
                ("timezone", models.CharField(blank=True, max_length=64, verbose_name="time zone")),
                (
                    "next_at",
                    models.DateTimeField(blank=True, db_index=True, null=True, verbose_name="next run"),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        blank=True,
                        help_text="It is due, and waits for its owner's rate limit to lift.",
                        null=True,
                    ),
                ),
            ],
            options={
                "verbose_name": "schedule",
                "verbose_name_plural": "schedules",
                "default_permissions": ("view", "change", "delete"),
            },
        ),
        migrations.CreateModel(
            name="Trigger",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=threads.models.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="name")),
                ("text", models.TextField(verbose_name="text")),
                (
                    "thread",
                    models.UUIDField(
                        blank=True, help_text="Empty for new threads.", null=True, verbose_name="thread"
                    ),
                ),
                (
                    "project",
                    models.UUIDField(
                        blank=True, help_text="Of its new threads.", null=True, verbose_name="project"
                    ),
                ),
                ("agent", models.SlugField(blank=True, db_index=False, verbose_name="agent")),
                ("model", models.CharField(blank=True, max_length=300, verbose_name="model")),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                (
                    "pause_reason",
                    models.TextField(
                        blank=True, help_text="Unless its owner did it.", verbose_name="why it is paused"
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0, verbose_name="failures in a row")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "digest",
                    models.CharField(help_text="Of the secret in its URL.", max_length=64, unique=True),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True,
                        help_text="A JSON pointer into the payload.",
                        max_length=200,
                        verbose_name="key",
                    ),
                ),
            ],
            options={
                "verbose_name": "trigger",
                "verbose_name_plural": "triggers",
                "default_permissions": ("view", "change", "delete"),
            },
        ),
        migrations.CreateModel(
            name="SleepingThread",
            fields=[],
            options={
                "verbose_name": "sleeping thread",
                "verbose_name_plural": "sleeping threads",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("threads.thread",),
        ),
        migrations.AddField(
            model_name="mcpserver",
            name="client_id",
            field=models.CharField(blank=True, db_default="", max_length=500, verbose_name="client ID"),
        ),
        migrations.AddField(
            model_name="mcpserver",
            name="client_secret",
            field=threads.models.secrets.SecretField(blank=True, verbose_name="client secret"),
        ),
        migrations.AddField(
            model_name="mcpserver",
            name="issuer",
            field=models.CharField(blank=True, db_default="", max_length=500, verbose_name="issuer"),
        ),
        migrations.AddField(
            model_name="mcpserver",
            name="scopes",
            field=models.CharField(blank=True, db_default="", max_length=1000, verbose_name="scopes"),
        ),
        migrations.AddField(
            model_name="mcpserver",
            name="signs_in",
            field=models.BooleanField(db_default=False, default=False, verbose_name="each person signs in"),
        ),
        migrations.AddField(
            model_name="message",
            name="output",
            field=models.JSONField(
                blank=True,
                help_text="An answer's JSON, which fits its prompt's schema.",
                null=True,
                verbose_name="output",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="wakes_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="wakes"),
        ),
        migrations.AddField(
            model_name="turn",
            name="held_calls",
            field=models.JSONField(
                blank=True,
                help_text="The ids of the calls that wait for a time, or for a program.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="options",
            field=models.JSONField(
                blank=True,
                decoder=threads.models.ordered_json.OrderedDecoder,
                encoder=threads.models.ordered_json.OrderedEncoder,
                help_text="What a program asked of it, such as a schema for the answer.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="usagerecord",
            name="kind",
            field=models.CharField(
                choices=[
                    ("turn", "turn"),
                    ("subagent", "subagent"),
                    ("summary", "summary"),
                    ("title", "title"),
                    ("compaction", "compaction"),
                    ("embedding", "embedding"),
                ],
                default="turn",
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="usagerecord",
            name="thread",
            field=models.UUIDField(blank=True, null=True, verbose_name="thread"),
        ),
        migrations.AddIndex(
            model_name="thread",
            index=models.Index(
                condition=models.Q(("wakes_at__isnull", False)), fields=["wakes_at"], name="thread_sleeping"
            ),
        ),
        migrations.AddField(
            model_name="exchange",
            name="message",
            field=models.ForeignKey(
                help_text="The first of its turn's messages.",
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="threads.message",
            ),
        ),
        migrations.AddField(
            model_name="exchange",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="threads.thread"
            ),
        ),
        migrations.AddField(
            model_name="exchange",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="incident",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="threads.thread"
            ),
        ),
        migrations.AddField(
            model_name="mcpsignin",
            name="server",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sign_ins",
                to="threads.mcpserver",
            ),
        ),
        migrations.AddField(
            model_name="mcpsignin",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="mcpsigninstep",
            name="server",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sign_in_steps",
                to="threads.mcpserver",
            ),
        ),
        migrations.AddField(
            model_name="mcpsigninstep",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="schedule",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="owner",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="schedule",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="threads.schedule",
            ),
        ),
        migrations.AddField(
            model_name="trigger",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="owner",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="trigger",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="threads.trigger",
            ),
        ),
        migrations.AddField(
            model_name="incident",
            name="trigger",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="incidents",
                to="threads.trigger",
            ),
        ),
        migrations.AddConstraint(
            model_name="mcpsignin",
            constraint=models.UniqueConstraint(fields=("server", "user"), name="one_sign_in_per_person"),
        ),
        migrations.AddConstraint(
            model_name="mcpsigninstep",
            constraint=models.UniqueConstraint(fields=("server", "user", "key"), name="one_step_per_key"),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("at", None), models.Q(("cron", ""), _negated=True)),
                    models.Q(("at__isnull", False), ("cron", "")),
                    _connector="OR",
                ),
                name="once_or_by_cron",
            ),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.CheckConstraint(
                condition=models.Q(("paused", False), ("next_at", None), _connector="OR"),
                name="paused_is_never_due",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("status", "running")), fields=["status"], name="run_going"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("schedule", "occasion"), name="one_run_per_due_time"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("trigger", "occasion"), name="one_run_per_delivery"),
        ),
        migrations.AddConstraint(
            model_name="incident",
            constraint=models.UniqueConstraint(fields=("trigger", "digest"), name="one_thread_per_incident"),
        ),
    ]
