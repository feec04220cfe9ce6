import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import threads.models.ids


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("threads", "0030_deny_new_tools"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="InboxBacklog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_ids", models.JSONField()),
                ("item", models.JSONField(help_text="The values of its fields.")),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="OwnAgent",
            fields=[],
            options={
                "verbose_name": "own agent",
                "verbose_name_plural": "own agents",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("threads.agent",),
        ),
        migrations.AddField(
            model_name="agent",
            name="approvers",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="By tool name, the id of the group that must approve each call.",
                verbose_name="approvers",
            ),
        ),
        migrations.AddField(
            model_name="agent",
            name="based_on",
            field=models.SlugField(blank=True, editable=False, verbose_name="based on"),
        ),
        migrations.AddField(
            model_name="agent",
            name="only_tools",
            field=models.JSONField(editable=False, null=True, verbose_name="allowed tools"),
        ),
        migrations.AddField(
            model_name="agent",
            name="project",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="threads.project",
                verbose_name="files of",
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="signed_in",
            field=models.BooleanField(default=False, help_text="Only people who are signed in may read."),
        ),
        migrations.AddField(
            model_name="member",
            name="group_role",
            field=models.CharField(
                blank=True,
                choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                help_text="The highest role that one of the thread's groups gives them.",
                max_length=10,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="read_seq",
            field=models.BigIntegerField(
                blank=True,
                help_text="While it is unread: the thread's seq when they were last up to date.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="aside",
            field=models.JSONField(
                blank=True, help_text="Of a note that was posted back from a fork.", null=True
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="note",
            field=models.BooleanField(
                blank=True,
                help_text="Written to the other members. It has no turn.",
                null=True,
                verbose_name="note",
            ),
        ),
        migrations.AddField(
            model_name="projectmember",
            name="direct_role",
            field=models.CharField(
                blank=True,
                choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                help_text="The role that they hold apart from groups. Null unless a group gives them one.",
                max_length=10,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="providermodel",
            name="offered",
            field=models.BooleanField(
                default=False,
                help_text="People may pick it for a thread, a prompt or an agent of their own.",
                verbose_name="on offer",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="comparison",
            field=models.JSONField(blank=True, help_text="The answers that stand side by side.", null=True),
        ),
        migrations.AddField(
            model_name="thread",
            name="model",
            field=models.CharField(
                blank=True,
                help_text="Picked in place of the agent's own.",
                max_length=300,
                null=True,
                verbose_name="model",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="notes_wait",
            field=models.BooleanField(
                blank=True, help_text="Notes are queued, to join the branch after the answer.", null=True
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="origin",
            field=models.JSONField(
                blank=True,
                help_text="Of a fork: the thread and the message that it was copied from.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="compared_with",
            field=models.CharField(
                blank=True,
                help_text="The other model, if two answer side by side.",
                max_length=300,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="picked_model",
            field=models.CharField(
                blank=True, help_text="Picked in place of the agent's own.", max_length=300, null=True
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="thread_model",
            field=models.CharField(
                blank=True, help_text="The thread's own pick at that time.", max_length=300, null=True
            ),
        ),
        migrations.CreateModel(
            name="ApprovalRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.UUIDField(unique=True)),
                ("thread_id", models.UUIDField(db_index=True, verbose_name="thread")),
                ("turn_id", models.UUIDField(verbose_name="turn")),
                ("call", models.TextField(verbose_name="call")),
                ("agent", models.CharField(max_length=100, verbose_name="agent")),
                ("tool", models.TextField(verbose_name="tool")),
                ("arguments", models.TextField(verbose_name="arguments")),
                ("asked_by", models.TextField(verbose_name="asked by")),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="asked")),
                ("group_name", models.CharField(max_length=150, verbose_name="group")),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("pending", "pending"),
                            ("approved", "approved"),
                            ("rejected", "rejected"),
                            ("withdrawn", "withdrawn, as the turn ended"),
                            ("nobody", "refused, as nobody was left to decide"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=10,
                        verbose_name="decision",
                    ),
                ),
                ("decided_by", models.TextField(blank=True, verbose_name="decided by")),
                ("decided_at", models.DateTimeField(null=True, verbose_name="decided")),
                (
                    "run",
                    models.CharField(
                        choices=[
                            ("never", "not run"),
                            ("started", "started, with no result recorded"),
                            ("done", "ran"),
                            ("failed", "ran and failed"),
                        ],
                        default="never",
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                ("ran_at", models.DateTimeField(null=True, verbose_name="started")),
                (
                    "asker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                (
                    "prompt",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="threads.message",
                    ),
                ),
            ],
            options={
                "verbose_name": "approval",
                "verbose_name_plural": "approvals",
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="InboxMailOptOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("instructions", models.TextField(blank=True, verbose_name="instructions")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "personal profile",
                "verbose_name_plural": "personal profiles",
                "default_permissions": ("view", "delete"),
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=threads.models.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        help_text="Where an agent saved it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="threads.thread",
                    ),
                ),
                (
                    "profile",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="threads.profile",
                    ),
                ),
            ],
            options={
                "verbose_name": "memory",
                "verbose_name_plural": "memories",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SavedPrompt",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=threads.models.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="What is typed after the slash.", max_length=50, verbose_name="name"
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "saved prompt",
                "verbose_name_plural": "saved prompts",
                "default_permissions": ("view", "delete"),
            },
        ),
        migrations.CreateModel(
            name="PromptShare",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "prompt",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shares",
                        to="threads.savedprompt",
                    ),
                ),
            ],
            options={
                "verbose_name": "share of a saved prompt",
                "verbose_name_plural": "shares of saved prompts",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ThreadGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                (
                    "followed",
                    models.CharField(
                        blank=True,
                        help_text="A digest of the group's people when they last got rows.",
                        max_length=32,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="threads.thread",
                    ),
                ),
            ],
            options={
                "verbose_name": "group of a thread",
                "verbose_name_plural": "groups of threads",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AgentMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="threads.agent",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
                "verbose_name_plural": "members",
                "constraints": [
                    models.UniqueConstraint(fields=("agent", "user"), name="one_role_per_agent_member"),
                    models.UniqueConstraint(fields=("agent", "group"), name="one_role_per_agent_group"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("group__isnull", False), ("user", None)),
                            models.Q(("group", None), ("user__isnull", False)),
                            _connector="OR",
                        ),
                        name="agent_member_is_a_person_or_a_group",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="InboxItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="A newer item replaces one with its key.", max_length=200),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("mention", "mention"),
                            ("question", "question"),
                            ("approval", "approval"),
                            ("shared", "shared"),
                            ("failed", "failed"),
                            ("finished", "finished"),
                            ("notice", "notice"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True, help_text="Of a notice.")),
                ("url", models.TextField(blank=True, help_text="Of a notice.")),
                (
                    "held",
                    models.BooleanField(
                        default=False, help_text="Not shown yet, since its person may be watching."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mail_at", models.DateTimeField(help_text="Empty once it is seen or mailed.", null=True)),
                (
                    "approval",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="threads.approvalrecord",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="threads.message",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="threads.thread",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["thread", "user"], name="item_of_thread"),
                    models.Index(fields=["user", "-created_at"], name="item_list"),
                    models.Index(condition=models.Q(("held", True)), fields=["created_at"], name="item_held"),
                    models.Index(
                        condition=models.Q(("mail_at__isnull", False)),
                        fields=["mail_at"],
                        name="item_to_mail",
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("user", "key"), name="one_item_per_key")],
            },
        ),
        migrations.CreateModel(
            name="MutedThread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="threads.thread"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("user", "thread"), name="muted_once")],
            },
        ),
        migrations.CreateModel(
            name="ProjectGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "viewer"), ("editor", "editor"), ("owner", "owner")],
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                (
                    "followed",
                    models.CharField(
                        blank=True,
                        help_text="A digest of the group's people when they last got rows.",
                        max_length=32,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="threads.project",
                    ),
                ),
            ],
            options={
                "verbose_name": "group of a project",
                "verbose_name_plural": "groups of projects",
                "abstract": False,
                "indexes": [models.Index(fields=["group", "followed"], name="projectgroup_followed")],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "group"), name="one_role_per_project_group")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="savedprompt",
            constraint=models.UniqueConstraint(fields=("owner", "name"), name="one_saved_prompt_per_name"),
        ),
        migrations.AddConstraint(
            model_name="promptshare",
            constraint=models.UniqueConstraint(fields=("prompt", "user"), name="one_prompt_share_per_person"),
        ),
        migrations.AddConstraint(
            model_name="promptshare",
            constraint=models.UniqueConstraint(fields=("prompt", "group"), name="one_prompt_share_per_group"),
        ),
        migrations.AddConstraint(
            model_name="promptshare",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group__isnull", False), ("user", None)),
                    models.Q(("group", None), ("user__isnull", False)),
                    _connector="OR",
                ),
                name="prompt_share_is_a_person_or_a_group",
            ),
        ),
        migrations.AddIndex(
            model_name="threadgroup",
            index=models.Index(fields=["group", "followed"], name="threadgroup_followed"),
        ),
        migrations.AddConstraint(
            model_name="threadgroup",
            constraint=models.UniqueConstraint(fields=("thread", "group"), name="one_role_per_thread_group"),
        ),
    ]
